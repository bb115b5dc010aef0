"""When a camera, or the whole installation, was away."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from webapp.audit.events import events
from webapp.ledger.models import SYSTEM
from webapp.ledger.services import stamp

OFFLINE, ONLINE = "camera.offline", "camera.online"


@dataclass(frozen=True)
class Outage:
    since: datetime
    until: datetime | None
    """None while it lasts."""
    why: str


def outages(station: str | None, since: datetime, until: datetime) -> list[Outage]:
    """Those that touch the span, whole."""
    if station is None:
        told = events().filter(chain=SYSTEM, type__startswith="outage.", at__gte=stamp(since)).reverse()
        return [outage for entry in told if (outage := _told(**entry.details)).since < until]
    changes = events().filter(chain=station, type__in=(OFFLINE, ONLINE))
    during = changes.filter(at__gte=stamp(since), at__lt=stamp(until)).reverse()
    after = changes.filter(at__gte=stamp(until)).last()
    return [
        Outage(entry.time, following.time if following else None, entry.details.get("why", ""))
        for entry, following in pairwise([changes.filter(at__lt=stamp(since)).first(), *during, after])
        if entry and entry.type == OFFLINE
    ]


def _told(since: str, until: str, why: str, **more: object) -> Outage:
    """The installation can only record its own outage afterwards."""
    return Outage(datetime.fromisoformat(since), datetime.fromisoformat(until), why)
