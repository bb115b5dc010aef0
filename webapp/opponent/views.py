from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from engine.rps.rules import MOVES
from engine.rps.strategies import shipped_arrays
from webapp.accounts.access import requires
from webapp.accounts.roles import Can
from webapp.learning.jobs import jobs_of
from webapp.learning.models import Job
from webapp.learning.panels import jobs_panel, versions_panel
from webapp.learning.versions import active_version
from webapp.opponent import charts
from webapp.opponent.apps import EXPERIMENT, MIXTURE, READER, REFIT, SWEEP, UPDATE
from webapp.opponent.statistics import statistics
from webapp.stations.models import Station

DAYS = {"": "All time", "1": "Last day", "7": "Last 7 days", "30": "Last 30 days"}


@requires(Can.VIEW)
def robot(request: HttpRequest) -> HttpResponse:
    kiosks = list(Station.objects.filter(kind="rps"))
    station = next((kiosk for kiosk in kiosks if kiosk.slug == request.GET.get("station")), None)
    days = request.GET["days"] if request.GET.get("days") in DAYS else ""
    # On the hour, as the sums are, so that a link to the audit finds the same rounds.
    this_hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    since = this_hour - timedelta(days=int(days)) if days else None
    found = statistics(station.slug if station else None, since)
    venue = jobs_of(EXPERIMENT).filter(status=Job.Status.DONE).values_list("result", flat=True).first()
    context = {
        "kiosks": kiosks,
        "station": station,
        "counted": [station] if station else kiosks,
        "spans": DAYS,
        "days": days,
        "since": since,
        "total": found.total,
        "records": list(zip(found.records, charts.outcome_plots(found), strict=True)),
        "moves": [(move, found.total.shares[move]) for move in MOVES if found.records],
        "mixture": _mixture(),
        "experiment": charts.experiment_plot(shipped_arrays()["experiment"].tolist(), venue),
        "models": versions_panel(READER),
        "jobs": jobs_panel(UPDATE, SWEEP, REFIT, EXPERIMENT, each=1),
    }
    return render(request, "opponent/robot.html", context)


def _mixture() -> dict[str, Any]:
    shipped, version = shipped_arrays(), active_version(MIXTURE)
    facts: dict[str, Any] = version.metrics if version else {"k": len(shipped["weights"]), "rows": int(shipped["rows"])}
    return facts | {"version": version, "plot": charts.bic_plot(facts.get("bic") or shipped["bic"].tolist())}
