import re
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.accounts.access import requires
from webapp.accounts.roles import Can
from webapp.audit import reread, retention
from webapp.audit.checkpoints import latest_time
from webapp.audit.events import TOPICS, EventSearch, in_words
from webapp.audit.offline.signing import own_fingerprint
from webapp.audit.report import shift_report
from webapp.audit.search import CHANGES, Search, Span
from webapp.errors import RefusalError
from webapp.rounds.models import Origin, Status
from webapp.stations.models import Station
from webapp.stations.venue import venue

PAGE_SIZE = 50

Context = dict[str, Any]


def page(content: Callable[[HttpRequest], Context]) -> Callable[[HttpRequest], HttpResponse]:
    """Renders the template of the function's name. A refused search keeps its form, with the reason over it."""

    @requires(Can.VIEW)
    @wraps(content)
    def view(request: HttpRequest) -> HttpResponse:
        context = {"tab": content.__name__, "asked": request.GET, "stations": Station.objects.all()}
        context |= {"statuses": Status.choices, "origins": Origin.choices, "changes": CHANGES, "topics": TOPICS}
        try:
            context |= _field_times(request)
            return render(request, f"audit/{content.__name__}.html", context | content(request))
        except RefusalError as error:
            return render(request, f"audit/{content.__name__}.html", context | {"error": error.message}, status=422)

    return view


@page
def search(request: HttpRequest) -> Context:
    search = Search.of(request.GET.dict())
    return {"found": search.page(PAGE_SIZE, _before(request)), "query": urlencode(search.given)}


@page
def events(request: HttpRequest) -> Context:
    entries, following = EventSearch.of(request.GET.dict()).page(PAGE_SIZE, _before(request))
    rows = [(entry, re.sub("[._]", " ", entry.type), list(in_words(entry.details))) for entry in entries]
    return {"rows": rows, "next": following}


@page
def report(request: HttpRequest) -> Context:
    span = Span.of(request.GET.dict())
    report = shift_report(span)
    day = span.clock.day_of(report.since)
    return {"report": report, "day_before": str(day - timedelta(days=1)), "day_after": str(day + timedelta(days=1))}


@page
def read_again(request: HttpRequest) -> Context:
    search = Search.of(request.GET.dict())
    search.bounds()
    return {
        "search": search.given,
        "query": urlencode(search.given),
        "methods": reread.methods(),
    }


@page
def verify(request: HttpRequest) -> Context:
    return {"signer": own_fingerprint(), "latest": latest_time()}


@page
def holds(request: HttpRequest) -> Context:
    return {"holds": retention.holds(), "days": venue().keep_images_days}


def _field_times(request: HttpRequest) -> Context:
    """A link may give a time in any form, but a form's field takes only the venue's time, to the millisecond."""
    span = Span.of({end: request.GET.get(end) for end in ("since", "until")})
    local = {end: span.clock.aware(time).astimezone(span.clock.zone) for end, time in span if time}
    return {end: time.isoformat(timespec="milliseconds")[:23].removesuffix(".000") for end, time in local.items()}


def _before(request: HttpRequest) -> int | None:
    return int(before[:18]) if (before := request.GET.get("before", "")).isdecimal() else None
