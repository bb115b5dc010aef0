from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from webapp.accounts.access import authorise, principal_of, requires
from webapp.accounts.roles import Can
from webapp.health import Level
from webapp.ledger.models import SYSTEM, Entry
from webapp.operations.metrics import registry
from webapp.operations.status import examine
from webapp.stations.alerts import open_alerts

OUTAGES_SHOWN = 10


@requires(Can.VIEW)
def status(request: HttpRequest) -> HttpResponse:
    topics = examine()
    outages = Entry.objects.filter(chain=SYSTEM, subject=None, type__startswith="outage.").order_by("-at")
    context = {
        "topics": topics.items(),
        "troubles": sum(each.level != Level.OK for found in topics.values() for each in found),
        "alerts": open_alerts().filter(station=None),
        "outages": [
            (*(datetime.fromisoformat(entry.details[end]) for end in ("since", "until")), entry.details["why"])
            for entry in outages[:OUTAGES_SHOWN]
        ],
    }
    return render(request, "operations/status.html", context)


def metrics(request: HttpRequest) -> HttpResponse:
    if principal_of(request) is None:
        return HttpResponse("Send an auditor's token.", "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    authorise(request, Can.VIEW)
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)
