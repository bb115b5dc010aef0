"""The parts of pages that are pushed to browsers. A panel is the same for everyone who may see it."""

from datetime import timedelta
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from webapp.rounds.models import Round
from webapp.stations.alerts import open_alerts
from webapp.stations.models import Station
from webapp.stations.venue import venue

LATEST = {"card": 1, "live": 8, "board": 11}
PACE_OVER = timedelta(hours=1)


def render_panel(station: Station, panel: str) -> str:
    rounds = list(station.rounds.order_by("-place")[: LATEST[panel]])
    context: dict[str, Any] = {
        "station": station,
        "rounds": rounds,
        "last": rounds[0] if rounds else None,
        # Callables and querysets cost a query only in the panels that use them.
        "alerts": open_alerts().filter(station=station),
        "waiting": Round.objects.waiting().filter(station=station).count,
        "pace": station.rounds.filter(captured_at__gte=timezone.now() - PACE_OVER).count,
    }
    template = "rounds/card.html" if panel == "card" else f"{station.kind}/{panel}.html"
    return render_to_string([template, "rounds/no_panel.html"], context | station.behaviour.context(station, rounds))


def render_panel_of(slug: str, panel: str) -> str:
    """Outside a request, where nothing has set the venue's time zone."""
    with timezone.override(venue().time_zone):
        return render_panel(Station.objects.get(slug=slug), panel)
