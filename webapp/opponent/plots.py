"""The geometry of a line chart, for the template `opponent/plot.html`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

LEFT, RIGHT, TOP, BOTTOM = 52, 412, 10, 186
INSET = 14


@dataclass(frozen=True)
class Series:
    label: str
    style: str
    """A class of opponent.css."""
    points: Sequence[Sequence[float]]
    """Each is x, y, and the low and high ends of its interval."""


@dataclass(frozen=True)
class Drawn:
    label: str
    style: str
    line: str
    band: str
    dots: list[tuple[float, float]]


@dataclass(frozen=True)
class Plot:
    title: str
    series: list[Drawn]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    chance_y: float | None


def plot(
    title: str,
    series: Sequence[Series],
    x_ticks: Mapping[float, str],
    y_label: Callable[[float], str],
    chance: float | None = None,
    scaled_with: Sequence[Series] = (),
) -> Plot:
    xs = [*x_ticks, *(point[0] for one in series for point in one.points)]
    ys = [y for one in (*series, *scaled_with) for point in one.points for y in point[1:]] + (
        [chance] if chance else []
    )
    levels = _round_levels(min(ys), max(ys))
    margin = 0 if min(xs) < max(xs) else 1

    def across(x: float) -> float:
        return round(float(np.interp(x, (min(xs) - margin, max(xs) + margin), (LEFT + INSET, RIGHT - INSET))), 1)

    def up(y: float) -> float:
        return round(float(np.interp(y, (levels[0], levels[-1]), (BOTTOM, TOP))), 1)

    drawn = []
    for one in series:
        dots = [(across(x), up(y)) for x, y, _, _ in one.points]
        ends = [(across(x), up(low), up(high)) for x, _, low, high in one.points]
        if len(ends) == 1:
            ends = [(x + side, low, high) for x, low, high in ends for side in (-INSET, INSET)]
        band = [(x, low) for x, low, _ in ends] + [(x, high) for x, _, high in reversed(ends)]
        drawn.append(Drawn(one.label, one.style, _path(dots), _path(band), dots if len(dots) <= 16 else []))
    return Plot(
        title,
        drawn,
        [(across(x), label) for x, label in x_ticks.items()],
        [(up(level), y_label(level)) for level in levels],
        up(chance) if chance else None,
    )


def _round_levels(low: float, high: float) -> list[float]:
    """A few round numbers that enclose the range."""
    rough = (high - low) / 5 or 1
    step = min(size for first in (1, 2, 5, 10) if (size := first * 10.0 ** floor(log10(rough))) >= rough)
    first = floor(low / step + 1e-9)
    return [step * count for count in range(first, max(ceil(high / step - 1e-9), first + 1) + 1)]


def _path(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
