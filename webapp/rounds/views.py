from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from webapp import navigation
from webapp.accounts.access import requires, signed_in
from webapp.accounts.roles import Can
from webapp.ledger.models import Entry
from webapp.rounds.access import round_for
from webapp.rounds.models import Image, Round
from webapp.stations.alerts import open_alerts
from webapp.stations.models import Station

QUEUE_SHOWN = 12
NEIGHBOURS = 3


@requires(Can.VIEW)
def floor(request: HttpRequest) -> HttpResponse:
    context = {"stations": Station.objects.filter(retired=False), "alerts": open_alerts().select_related("station")}
    return render(request, "rounds/floor.html", context)


@requires(Can.VIEW)
def station(request: HttpRequest, slug: str) -> HttpResponse:
    station = get_object_or_404(Station, slug=slug)
    context = {"station": station, "alerts": open_alerts().filter(station=station)}
    return render(request, f"{station.kind}/station.html", context)


@requires(Can.SHOW)
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    station = get_object_or_404(Station, slug=slug)
    return station.behaviour.screen(request, station)


@requires(Can.SEND)
def send(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "rounds/send.html", {"station": get_object_or_404(Station, slug=slug)})


@signed_in
def round(request: HttpRequest, id: int) -> HttpResponse:
    round, _ = round_for(request, Can.VIEW, id)
    siblings = round.station.rounds
    earlier = list(siblings.filter(place__lt=round.place).order_by("-place")[:NEIGHBOURS])
    later = list(siblings.filter(place__gt=round.place).order_by("place")[:NEIGHBOURS])
    context = {
        "history": Entry.objects.filter(subject=id).order_by("number"),
        "earlier": earlier,
        "later": later,
        "around": [*reversed(later), round, *earlier],
        "round_actions": navigation.round_actions,
    }
    return render(
        request, "rounds/round.html", context | _evidence(round) | round.station.behaviour.round_context(round)
    )


@requires(Can.VIEW)
def review(request: HttpRequest) -> HttpResponse:
    waiting = Round.objects.waiting().select_related("station").order_by("captured_at")
    if slug := request.GET.get("station", "").replace("\0", ""):
        waiting = waiting.filter(station=slug)
    queue = list(waiting[:QUEUE_SHOWN])
    asked = request.GET.get("round", "")
    chosen = (asked.isdecimal() and waiting.filter(pk=asked[:18]).first()) or next(iter(queue), None)
    context = {"queue": queue, "count": waiting.count(), "go": f"{request.path}?{urlencode({'station': slug})}"}
    return render(request, "rounds/review.html", context | (_evidence(chosen) if chosen else {}))


def _evidence(round: Round) -> dict[str, Any]:
    """A round's images by their index. The picture is the last frame, whose pixels the reading's places are in."""
    images = [] if round.held else list(enumerate(round.images.defer("data")))
    last = {image.role: {"index": index, "image": image} for index, image in images}
    return {
        "round": round,
        "station": round.station,
        "images": images,
        "picture": last.get(Image.Role.FRAME),
        "replay": last.get(Image.Role.REPLAY),
    }
