"""What one dice set has rolled at one table."""

import math
from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from engine.dice import bias
from webapp.rounds.models import Round, Status
from webapp.stations.models import Alert, Station


@dataclass(frozen=True)
class Tally:
    station: Station
    dice_set: str
    rolls: Counter[tuple[int, ...]]
    """Scored rolls alone, by their faces."""
    voids: int

    @property
    def faces(self) -> list[int]:
        return [sum(roll.count(face) * times for roll, times in self.rolls.items()) for face in range(1, 7)]

    @property
    def usual_dice(self) -> int:
        """The number of dice in most rolls. Totals are comparable only among those."""
        sizes: Counter[int] = Counter()
        for roll, times in self.rolls.items():
            sizes[len(roll)] += times
        return sizes.most_common(1)[0][0] if sizes else 0

    @property
    def totals(self) -> dict[int, int]:
        dice = self.usual_dice
        totals = dict.fromkeys(range(dice, 6 * dice + 1), 0)
        for roll, times in self.rolls.items():
            if len(roll) == dice:
                totals[sum(roll)] += times
        return totals

    @property
    def evidence(self) -> float:
        """Capped where a float would overflow."""
        return math.exp(min(bias.log_evidence(self.faces), 700))

    @property
    def warning(self) -> str:
        return f"Dice set {self.dice_set or '(unnamed)'} shows evidence of bias."

    @property
    def was_flagged(self) -> bool:
        """The test's verdict stands once reached, even if the evidence later falls."""
        return Alert.objects.filter(station=self.station, type="bias", message=self.warning).exists()

    @property
    def biased(self) -> bool:
        return bias.is_biased(self.faces) or self.was_flagged


def tally(station: Station, dice_set: str) -> Tally:
    rounds = Round.objects.filter(station=station, equipment=dice_set)
    scored = rounds.filter(status=Status.SCORED).values_list("summary").annotate(times=Count("*"))
    rolls = Counter({tuple(map(int, summary.split())): times for summary, times in scored})
    return Tally(station, dice_set, rolls, rounds.filter(status=Status.VOID).count())


def dice_sets(station: Station) -> list[str]:
    return sorted({station.equipment, *station.rounds.order_by().values_list("equipment", flat=True).distinct()})
