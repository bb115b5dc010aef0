"""Counting a jar: a sum of batches, worked out from the station's rounds each time.

Each tray replaces the one before it until the tray is emptied, so nothing is counted twice. Where a replacement may
have lost coins, the batch is queried.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from webapp.coins import counts
from webapp.coins.models import Mark
from webapp.errors import ConflictError
from webapp.ledger import services as ledger
from webapp.ledger.models import MACHINE
from webapp.rounds.changes import round_void
from webapp.rounds.models import Origin, Round, RoundQuerySet, Status
from webapp.stations.models import Station

MOST_ROUNDS = 2000
"""A jar that nobody ends is ended here, which bounds the cost of adding it up."""


@dataclass(frozen=True)
class Tray:
    id: int
    status: str
    origin: str
    summary: str
    cents: int | None

    @property
    def money(self) -> Counter[str]:
        found = counts.from_summary(self.summary)
        del found[counts.TO_CHECK], found[counts.NOT_COUNTED]
        return found


@dataclass
class Batch:
    trays: list[Tray] = field(default_factory=list)
    agreed: int = 0
    """How many of its first trays a person agreed were replaced."""
    open: bool = True

    @property
    def last(self) -> Tray:
        return self.trays[-1]

    @property
    def queried(self) -> Tray | None:
        """The fullest earlier tray that the last may not include: coins have left it, or it was another photograph."""
        last = self.last.money
        replaced = [
            tray
            for tray in self.trays[self.agreed : -1]
            if tray.cents and (self.last.origin == Origin.UPLOAD or not tray.money <= last)
        ]
        return max(replaced, key=lambda tray: tray.cents or 0, default=None)


@dataclass(frozen=True)
class Jar:
    batches: list[Batch]

    @property
    def cents(self) -> int:
        return sum(batch.last.cents or 0 for batch in self.batches)

    @property
    def counts(self) -> Counter[str]:
        return sum((counts.from_summary(batch.last.summary) for batch in self.batches), Counter())

    @property
    def unsettled(self) -> list[Batch]:
        return [batch for batch in self.batches if batch.last.status != Status.SCORED or batch.queried]


def jar_of(station: Station) -> Jar:
    rounds = _rounds_of_jar(station).exclude(status=Status.PENDING).order_by("place")
    rows = list(rounds.values_list("pk", "status", "origin", "summary", "total"))
    marks = (
        Mark.objects.filter(station=station, round__gte=min(row[0] for row in rows)) if rows else Mark.objects.none()
    )
    return Jar(batches_of((Tray(*row) for row in rows), set(marks.values_list("round", "type"))))


def batches_of(trays: Iterable[Tray], marks: set[tuple[Any, str]]) -> list[Batch]:
    batches = [Batch()]
    for tray in trays:
        batch = batches[-1]
        emptied = tray.summary == counts.EMPTY and tray.status == Status.SCORED
        if not emptied and tray.status != Status.VOID:
            batch.trays.append(tray)
            if (tray.id, Mark.Type.AGREED) in marks:
                batch.agreed = len(batch.trays) - 1
        if emptied or (tray.id, Mark.Type.BATCH) in marks:
            batch.open = False
            batches.append(Batch())
    return [batch for batch in batches if batch.trays]


@transaction.atomic
def jar_mark(round: Round, type: Mark.Type, *, actor: str) -> None:
    chain = ledger.lock(round.station_id)
    if not _rounds_of_jar(round.station).filter(pk=round.pk).exists():
        raise ConflictError("That round's jar has been ended.")
    before = jar_of(round.station)
    if type == Mark.Type.JAR:
        if _rounds_of_jar(round.station).filter(place__gt=round.place).exclude(summary=counts.EMPTY).exists():
            raise ConflictError("Another tray has been counted since. Look at the total again.")
        if actor != MACHINE and (before.unsettled or _rounds_of_jar(round.station).filter(status=Status.PENDING)):
            raise ConflictError("Settle the batches that are still to check first.")
    if Mark.objects.get_or_create(station=round.station, round=round, type=type)[1]:
        total = {"cents": before.cents, "batches": len(before.batches)} if type == Mark.Type.JAR else {}
        ledger.append(chain, f"jar.{MARKED[type]}", {"round": round.pk} | total, actor=actor)


MARKED = {Mark.Type.JAR: "ended", Mark.Type.BATCH: "batch_ended", Mark.Type.AGREED: "batch_agreed"}


@transaction.atomic
def batch_undo(round: Round, *, keep: bool, actor: str) -> None:
    """Void the batch that this round is in: all of it, or with `keep`, the trays that came after this one."""
    ledger.lock(round.station_id)
    for batch in jar_of(round.station).batches:
        if round.pk in (ids := [tray.id for tray in batch.trays]):
            for each in Round.objects.filter(pk__in=ids[ids.index(round.pk) + 1 :] if keep else ids):
                round_void(each, each.version, "An earlier tray stands" if keep else "Batch undone", actor=actor)
            return
    raise ConflictError("That round is in no batch of this jar.")


def end_if_endless(round: Round) -> None:
    rounds = _rounds_of_jar(round.station)
    if round.summary == counts.EMPTY and rounds.count() >= MOST_ROUNDS and not rounds.filter(place__gt=round.place):
        jar_mark(round, Mark.Type.JAR, actor=MACHINE)


def _rounds_of_jar(station: Station) -> RoundQuerySet:
    ends = Mark.objects.filter(station=station, type=Mark.Type.JAR).order_by("-id")
    start = ends.values_list("round__place", flat=True).first() or 0
    return Round.objects.filter(station=station, place__gt=start)
