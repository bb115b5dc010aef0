"""Reads stored rounds again, with today's model or another method, and changes nothing."""

import copy
import logging
import time
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import QuerySet

from webapp.audit.search import Search
from webapp.errors import RefusalError
from webapp.rounds.models import Image, Round, Status
from webapp.rounds.tasks import frames_of
from webapp.stations.kinds import KINDS, Kind

log = logging.getLogger(__name__)

STEP_S = 1.0
STEP_ROUNDS = 200


@dataclass(frozen=True)
class Disagreement:
    round: int
    station: str
    captured_at: datetime
    status: str
    stands: str
    read_then: str
    read_now: str
    sure: bool
    reason: str | None
    model: str


@dataclass
class Step:
    read: int = 0
    skipped: int = 0
    """Rounds whose kind of station does not have the method."""
    disagreements: list[Disagreement] = field(default_factory=list)
    left: int | None = None
    """How many rounds there were to read, on the first step alone."""
    next: int | None = None


def methods_of(kind: Kind) -> list[str]:
    return list(kind.Options.model_json_schema()["properties"].get("method", {}).get("enum", []))


def methods() -> list[str]:
    return sorted({method for kind in KINDS.values() for method in methods_of(kind)})


def reread_step(search: Search, method: str | None = None, before: int | None = None) -> Step:
    """About a second's work, newest first. With no method, each round is read by its station's present one."""
    if method and method not in methods():
        raise RefusalError(f"The method is one of: {', '.join(methods())}.")
    suited = {name for name, kind in KINDS.items() if not method or method in methods_of(kind)}
    step = Step(left=_readable(search).count() if before is None else None)
    ids = list(_readable(search, before).values_list("pk", flat=True)[: STEP_ROUNDS + 1])
    deadline = time.monotonic() + STEP_S
    for id in ids[:STEP_ROUNDS]:
        round = Round.objects.select_related("station").get(pk=id)
        if round.station.kind not in suited:
            step.skipped += 1
        else:
            step.read += 1
            step.disagreements += filter(None, [_reread(round, method)])
        step.next = None if id == ids[-1] else id
        if time.monotonic() > deadline:
            break
    return step


def _readable(search: Search, before: int | None = None) -> QuerySet[Round]:
    """A withheld round is pending."""
    framed = Image.objects.filter(expired=False, role=Image.Role.FRAME).values("round")
    return search.rounds(before).filter(pk__in=framed).exclude(status=Status.PENDING)


def _reread(round: Round, method: str | None) -> Disagreement | None:
    kind, again = round.station.behaviour, copy.copy(round)
    again.model = ""
    if method := method or round.station.options.get("method"):
        again.options = round.options | {"method": method}
    try:
        reading = kind.read(again, frames_of(round))
        now, sure, reason = kind.summarise(reading.result)[0], reading.result["sure"], reading.result.get("reason")
        model = reading.model
    except Exception as error:
        log.warning("round=%s could not be read again: %s", round.pk, error)
        now, sure, reason, model = "", False, f"The reader failed: {error}", ""
    if model and now == round.summary:
        return None
    then = kind.summarise(round.reading)[0] if round.reading else ""
    return Disagreement(
        round.pk, round.station_id, round.captured_at, round.status, round.summary, then, now, sure, reason, model
    )
