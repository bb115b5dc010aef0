"""The geometry of a chart of counts against what fair dice give."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt

WIDTH, FLOOR, CEILING = 480, 190, 18
MOST_LABELS = 20


@dataclass(frozen=True)
class Bar:
    value: int
    count: int
    expected: float
    labelled: bool
    left: float
    width: float
    top: float
    height: float
    fair_y: float
    band_top: float
    band_height: float


def bars(counts: Mapping[int, int], chances: Mapping[int, float]) -> list[Bar]:
    """The band is two standard deviations either side of the expected count."""
    seen = sum(counts.values())
    expected = {value: seen * chances[value] for value in counts}
    spread = {value: 2 * sqrt(expected[value] * (1 - chances[value])) for value in counts}
    scale = (FLOOR - CEILING) / max(1, *counts.values(), *(expected[value] + spread[value] for value in counts))
    width = WIDTH / len(counts)
    return [
        Bar(
            value=value,
            count=count,
            expected=expected[value],
            labelled=len(counts) <= MOST_LABELS or value % 5 == 0,
            left=index * width,
            width=width,
            top=FLOOR - scale * count,
            height=scale * count,
            fair_y=FLOOR - scale * expected[value],
            band_top=FLOOR - scale * (expected[value] + spread[value]),
            band_height=scale * (spread[value] + min(spread[value], expected[value])),
        )
        for index, (value, count) in enumerate(counts.items())
    ]
