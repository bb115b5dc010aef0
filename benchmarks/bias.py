"""The bias test's false alarms and its speed to a loaded die, in seeded simulations of three-dice rolls."""

from collections.abc import Iterator
from math import inf

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from benchmarks.figures import Figure
from engine.dice.bias import ALPHA, is_biased

ROLLS = 1000
FAIR = [1 / 6] * 6


def _running_counts(rng: np.random.Generator, first_die: list[float], rolls: int) -> NDArray[np.int64]:
    faces = np.column_stack([rng.choice(6, rolls, p=first_die), rng.integers(0, 6, (rolls, 2))])
    return np.asarray(np.eye(6, dtype=np.int64)[faces].sum(axis=1).cumsum(axis=0))


def _rolls_to_alarm(counts: NDArray[np.int64], alpha: float) -> float:
    return next((roll for roll, seen in enumerate(counts.tolist(), 1) if is_biased(seen, alpha)), inf)


def run() -> Iterator[Figure]:
    rng = np.random.default_rng(2027)
    loose = strict = repeated = 0
    runs = 10_000
    for _ in range(runs):
        counts = _running_counts(rng, FAIR, ROLLS)
        if _rolls_to_alarm(counts, 0.05) < inf:
            loose += 1
            strict += _rolls_to_alarm(counts, ALPHA) < inf
        expected = counts[9:].mean(axis=1, keepdims=True)
        repeated += bool((((counts[9:] - expected) ** 2 / expected).sum(axis=1) > stats.chi2.isf(0.05, 5)).any())
    yield Figure(
        f"fair sets flagged in {ROLLS} rolls, at the product's α", 100 * strict / runs, "%", at_most=100 * ALPHA
    )
    yield Figure("the same at α = 5%", 100 * loose / runs, "%", at_most=5)
    yield Figure("the same by a chi-square at 5% after every roll", 100 * repeated / runs, "%")
    for share in (0.25, 0.4):
        loaded = [(1 - share) / 5] * 5 + [share]
        waits = [_rolls_to_alarm(_running_counts(rng, loaded, 10 * ROLLS), ALPHA) for _ in range(200)]
        yield Figure(
            f"one die of three shows a six {share:.0%} of the time: median to alarm", np.median(waits), "rolls"
        )
