"""The charts of the Robot page."""

from collections.abc import Sequence
from dataclasses import astuple
from datetime import timedelta
from math import log

import numpy as np
from django.utils import dateformat, timezone

from webapp.opponent.plots import Plot, Series, plot
from webapp.opponent.statistics import Record, Statistics

CHANCE = 100 / 3
PAPER_ROWS, PAPER_WINS = 650, 0.3665
_OUTCOMES = {"robot": ("Won", "first"), "human": ("Lost", "second"), "draw": ("Drawn", "third")}


def outcome_plots(statistics: Statistics) -> list[Plot]:
    """One for each record, all on the same axes so that they can be compared."""
    if not (times := sorted({time for record in statistics.records for time in record.steps})):
        return []
    form = "j M H:i" if statistics.step < timedelta(days=1) else "j M" if statistics.step.days < 7 else "j M Y"
    steps = (times[-1] - times[0]) // statistics.step
    marked = [times[0] + statistics.step * number for number in (0, *([steps // 2] if steps > 3 else []), steps)]
    ticks = {time.timestamp(): dateformat.format(timezone.localtime(time), form) for time in marked}
    each = [_outcome_series(record) for record in statistics.records]
    every = [one for series in each for one in series]
    return [plot("Rounds won, lost and drawn over time", series, ticks, _percent, CHANCE, every) for series in each]


def _outcome_series(record: Record) -> list[Series]:
    shares = {time.timestamp(): sums.shares for time, sums in record.steps.items()}
    return [
        Series(label, style, [(x, *astuple(share[outcome])) for x, share in shares.items()])
        for outcome, (label, style) in _OUTCOMES.items()
    ]


def bic_plot(curve: Sequence[float]) -> Plot:
    points = [(k, bic, bic, bic) for k, bic in enumerate(curve, 1)]
    series = [Series("BIC", "first", points), Series("Chosen K", "second", [points[int(np.argmin(curve))]])]
    ticks = {float(k): str(k) for k in range(1, len(curve) + 1) if k == 1 or k % 10 == 0 or len(curve) < 10}
    return plot("BIC by number of components", series, ticks, _short)


def experiment_plot(public: Sequence[Sequence[float]], venue: Sequence[Sequence[float]] | None) -> Plot:
    tables = [("Public games", "first", public), ("This venue", "second", venue)]
    tables.append(("The paper's best", "third", [(PAPER_ROWS, PAPER_WINS, PAPER_WINS, PAPER_WINS)]))
    series = [
        Series(label, style, [(log(size), *(100 * rate for rate in rates)) for size, *rates in table])
        for label, style, table in tables
        if table
    ]
    ticks = {log(size): f"{size:,}" for size in (150, 650, 2600, 10_400, 41_600)}
    return plot("Win rate by rows of training", series, ticks, _percent, CHANCE)


def _percent(share: float) -> str:
    return f"{round(share, 1):g}%"


def _short(number: float) -> str:
    size, suffix = next(unit for unit in ((1e6, "M"), (1e3, "k"), (1, "")) if abs(number) >= unit[0] or not unit[1])
    return f"{number / size:.4g}{suffix}"
