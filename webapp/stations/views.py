from typing import Any
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from webapp.accounts.access import requires
from webapp.accounts.roles import Can
from webapp.stations.kinds import KINDS, Kind
from webapp.stations.models import Station
from webapp.stations.venue import venue


@requires(Can.ADMINISTER)
def add(request: HttpRequest) -> HttpResponse:
    kind = KINDS.get(request.GET.get("kind", "")) or next(iter(KINDS.values()))
    return render(request, "stations/form.html", {"kinds": KINDS.values(), "kind": kind, "fields": _fields(kind, {})})


@requires(Can.ADMINISTER)
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    station = get_object_or_404(Station, slug=slug)
    context = {"station": station, "kind": station.behaviour, "fields": _fields(station.behaviour, station.options)}
    return render(request, "stations/form.html", context)


@requires(Can.ADMINISTER)
def venue_settings(request: HttpRequest) -> HttpResponse:
    context = {"venue": venue(), "zones": sorted(available_timezones()), "stations": Station.objects.all()}
    return render(request, "stations/venue.html", context)


def _fields(kind: Kind, options: dict[str, Any]) -> list[dict[str, Any]]:
    """The kind's titled options, as JSON Schema describes them, each with its present value."""
    schema = kind.Options.model_json_schema()["properties"]
    return [
        schema[name] | schema[name].get("anyOf", [{}])[0] | {"name": name, "value": options.get(name, field.default)}
        for name, field in kind.Options.model_fields.items()
        if field.title
    ]
