"""Talking to a kiosk's robot from any process. Orders pass through the cache, and soon expire: a late move is wrong."""

import logging
from datetime import timedelta
from typing import Any, Literal

from django.core.cache import cache
from django.db.models.functions import Now

from devices.robot.owner import Status
from webapp.kiosk.models import RobotReport
from webapp.stations.models import Station

log = logging.getLogger(__name__)

ORDER_LASTS_S = 2
SILENCE = timedelta(seconds=25)
UNATTENDED = "No running process drives this robot."

Action = Literal["show", "jog", "zero"]
Order = tuple[Action, tuple[Any, ...], int | None]


def order(station: Station, action: Action, *arguments: Any, round: int | None = None) -> None:
    """The game goes on on screen whatever becomes of this."""
    if not station.options.get("robot"):
        return
    try:
        cache.add(_key(station.slug, "orders"), 0, None)
        number = cache.incr(_key(station.slug, "orders"))
        cache.set(_key(station.slug, number), (action, arguments, round), ORDER_LASTS_S)
    except Exception as error:
        log.warning("station=%s could not reach its robot: %s", station.slug, error)


def last_order(slug: str) -> int:
    return int(cache.get(_key(slug, "orders"), 0))


def order_numbered(slug: str, number: int) -> Order | None:
    found: Order | None = cache.get(_key(slug, number))
    return found


def status_of(station: Station) -> dict[str, Any]:
    report = RobotReport.objects.filter(station=station, heard_at__gt=Now() - SILENCE).first()
    return dict(report.status) if report else Status(problem=UNATTENDED).as_json()


def _key(slug: str, part: str | int) -> str:
    return f"robot:{slug}:{part}"
