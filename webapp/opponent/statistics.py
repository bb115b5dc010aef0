"""How the robot has done, from the hourly sums."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from math import sqrt

from django.db.models import F, Sum
from django.utils import timezone

from engine.rps.rules import MOVES, OUTCOMES
from engine.rps.strategies import STRATEGIES
from webapp.opponent.counting import HOUR_S, hour_of
from webapp.opponent.models import Tally

STEP_HOURS = (1, 3, 6, 24, 7 * 24, 28 * 24, 364 * 24)
MOST_STEPS = 40
Z = 1.96


@dataclass(frozen=True)
class Share:
    """In percent, with Wilson's 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, hits: int, rounds: int) -> "Share":
        middle, reach = hits + Z**2 / 2, Z * sqrt(hits * (rounds - hits) / rounds + Z**2 / 4)
        return cls(100 * hits / rounds, *(100 * (middle + side * reach) / (rounds + Z**2) for side in (-1, 1)))


@dataclass
class Sums:
    counts: Counter[str] = field(default_factory=Counter)
    """Of each outcome and of each of the human's moves."""

    @property
    def rounds(self) -> int:
        return sum(self.counts[outcome] for outcome in OUTCOMES)

    @property
    def shares(self) -> dict[str, Share]:
        return {name: Share.of(self.counts[name], self.rounds) for name in (*OUTCOMES, *MOVES)}

    @property
    def edge(self) -> float:
        return 100 * (self.counts["robot"] - self.counts["human"]) / self.rounds


@dataclass
class Record:
    """One strategy at one level."""

    strategy: str
    level: str
    total: Sums = field(default_factory=Sums)
    steps: dict[datetime, Sums] = field(default_factory=dict)
    """By when each begins, oldest first."""


@dataclass(frozen=True)
class Statistics:
    records: list[Record]
    total: Sums
    step: timedelta


def statistics(station: str | None = None, since: datetime | None = None) -> Statistics:
    tallies = Tally.objects.filter(hour__gte=hour_of(since) if since else 0)
    if station:
        tallies = tallies.filter(station=station)
    hours = tallies.order_by("hour").values_list("hour", flat=True)
    span = (hours.last() or 0) - (hours.first() or 0)
    step = next((step for step in STEP_HOURS if span < step * MOST_STEPS), STEP_HOURS[-1])
    # So that steps of a day begin at the venue's midnight.
    ahead = (timezone.localtime().utcoffset() or timedelta()) // timedelta(hours=1)
    sums = (
        tallies.values_list("strategy", "level", (F("hour") + ahead) / step)
        .annotate(*(Sum(name) for name in (*OUTCOMES, *MOVES)))
        .order_by()
    )
    records: dict[tuple[str, str], Record] = {}
    total = Sums()
    for strategy, level, number, *counts in sorted(sums):
        if any(counts):
            record = records.setdefault((strategy, level), Record(strategy, level))
            part = Sums(Counter(dict(zip((*OUTCOMES, *MOVES), counts, strict=True))))
            record.steps[datetime.fromtimestamp((number * step - ahead) * HOUR_S, UTC)] = part
            record.total.counts += part.counts
            total.counts += part.counts
    ordered = [record for name in STRATEGIES for record in records.values() if record.strategy == name]
    return Statistics(ordered, total, timedelta(hours=step))
