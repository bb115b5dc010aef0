from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from engine.coins.types import OTHER
from webapp.accounts.access import requires
from webapp.accounts.roles import Can
from webapp.coins import teaching
from webapp.coins.apps import FAMILY, RETRAIN
from webapp.coins.models import Example
from webapp.learning.panels import jobs_panel, versions_panel

EXAMPLES_SHOWN = 24


@requires(Can.VIEW)
def teach(request: HttpRequest) -> HttpResponse:
    examples: dict[str, list[int]] = {}
    for name, id in Example.objects.order_by("-id").values_list("name", "id"):
        examples.setdefault(name, []).append(id)
    learnt = {OTHER, *(design.name for design in teaching.active().model.model.designs)}
    rows = [
        {
            "name": name,
            "design": design,
            "own": design is not None and design not in teaching.US_DESIGNS,
            "learnt": name in learnt,
            "count": len(examples.get(name, [])),
            "examples": examples.get(name, [])[:EXAMPLES_SHOWN],
        }
        for name, design in [*teaching.designs().items(), (OTHER, None)]
    ]
    context = {"rows": rows, "models": versions_panel(FAMILY), "jobs": jobs_panel(RETRAIN), "retrain": RETRAIN}
    return render(request, "coins/teach.html", context)
