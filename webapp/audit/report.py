"""The shift report: what was played, changed and missed at each table in a span of time."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import urlencode

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from webapp.audit.outages import Outage, outages
from webapp.audit.search import NONE, Search, Span
from webapp.errors import RefusalError
from webapp.ledger.models import Entry
from webapp.rounds.models import Origin, Status
from webapp.stations.models import Station

LONGEST = timedelta(days=32)
BREAK = timedelta(minutes=10)
"""A longer gap between rounds is not play, and does not lower the pace."""


class Played(NamedTuple):
    id: int
    station: str
    dealer: str
    equipment: str
    status: str
    origin: str
    at: str


@dataclass(frozen=True)
class Line:
    name: str
    search: str
    """The query that finds these rounds."""
    rounds: int
    pace: int | None
    """Rounds an hour."""
    voids: int
    corrections: int
    by_hand: int
    in_review: int


@dataclass(frozen=True)
class Table:
    station: str
    whole: Line
    dealers: list[Line]
    dice_sets: list[Line]
    outages: list[Outage]

    @property
    def sections(self) -> list[tuple[str, list[Line]]]:
        every = [("", [self.whole]), ("By dealer", self.dealers), ("By dice set", self.dice_sets)]
        return [(title, lines) for title, lines in every if lines]


@dataclass(frozen=True)
class Report:
    since: datetime
    until: datetime
    outages: list[Outage]
    """Of the whole installation."""
    tables: list[Table] = field(default_factory=list)


def shift_report(span: Span) -> Report:
    """With no time, it is of the present gaming day."""
    if not (span.day or span.since or span.until):
        span = span.model_copy(update={"day": span.clock.day_of(timezone.now())})
    since, until = span.bounds()
    until = until or timezone.now()
    if since is None or until - since > LONGEST:
        raise RefusalError(f"A report needs a start, and covers at most {LONGEST.days} days.")

    by_station = defaultdict(list)
    # As text, which is read several times faster than Django makes a datetime. Only differences are taken.
    columns = (*Played._fields[:-1], Cast("captured_at", TextField()))
    for round in map(Played._make, Search(**span.given).rounds().reverse().values_list(*columns)):
        by_station[round.station].append(round)
    first = min((min(rounds).id for rounds in by_station.values()), default=0)
    last = max((max(rounds).id for rounds in by_station.values()), default=0)
    corrections = Entry.objects.filter(type="round.corrected", subject__range=(first, last))
    corrected = set(corrections.values_list("subject", flat=True))

    report = Report(since, until, outages(None, since, until))
    for station in Station.objects.filter(**{"slug": span.station} if span.station else {}):
        rounds, missed = by_station[station.slug], outages(station.slug, since, until)
        if rounds or (missed and not station.retired) or span.station:
            search = span.given | {"station": station.slug}
            dealers, dice_sets = (_lines(by, rounds, corrected, search) for by in ("dealer", "equipment"))
            whole = _line(station.name, rounds, corrected, search)
            report.tables.append(Table(station.slug, whole, dealers, dice_sets, missed))
    return report


def _lines(by: str, rounds: list[Played], corrected: set[int | None], search: dict[str, str]) -> list[Line]:
    groups = defaultdict(list)
    for round in rounds:
        groups[getattr(round, by) or NONE].append(round)
    return [_line(name, own, corrected, search | {by: name}) for name, own in groups.items() if set(groups) != {NONE}]


def _line(name: str, rounds: list[Played], corrected: set[int | None], search: dict[str, str]) -> Line:
    ids, _, _, _, statuses, origins, times = zip(*rounds, strict=True) if rounds else [()] * len(Played._fields)
    gaps = [gap for before, after in pairwise(map(datetime.fromisoformat, times)) if (gap := after - before) <= BREAK]
    playing = sum(gaps, timedelta())
    return Line(
        name=name,
        search=urlencode(search),
        rounds=len(rounds),
        pace=round(len(gaps) * timedelta(hours=1) / playing) if playing else None,
        voids=statuses.count(Status.VOID.value),
        corrections=len(corrected.intersection(ids)),
        by_hand=origins.count(Origin.HAND.value),
        in_review=statuses.count(Status.REVIEW.value),
    )
