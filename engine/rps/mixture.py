"""The paper's Gaussian mixture, fitted by EM, with the number of components chosen by BIC.

A row is four rounds, so there are only 3^8 different ones. Fitting on those, weighted by their counts, gives the
same mixture as fitting on every row, at a cost that does not grow with history.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.rps.rules import Codes, Floats, Game

ROUNDS = 4
FEATURES = 2 * ROUNDS
PATTERNS = 3**FEATURES
MOST_COMPONENTS = 50
REGULARISATION = 0.01
"""Added to each variance. On three-valued data a component would otherwise collapse onto one value."""
TOLERANCE = 1e-3
MOST_STEPS = 100

_NEGLIGIBLE = -60.0
"""Smaller exponents give subnormal numbers, which are slow."""
_PLACE_VALUES = 3 ** np.arange(FEATURES)[::-1]
_UPPER = np.triu_indices(FEATURES)
_TWICE_OFF_DIAGONAL = 2 - np.eye(FEATURES)[_UPPER]


def patterns_of(game: Game) -> Codes:
    """Each run of four rounds as one number: its eight codes, oldest first, are the digits in base three."""
    if len(game) < ROUNDS:
        return np.zeros(0, np.intp)
    patterns: Codes = np.lib.stride_tricks.sliding_window_view(game.ravel(), FEATURES)[::2] @ _PLACE_VALUES
    return patterns


def rows_of(patterns: Codes) -> Floats:
    rows: Floats = (patterns[:, None] // _PLACE_VALUES % 3).astype(float)
    return rows


@dataclass(frozen=True)
class Mixture:
    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Mixture":
        covariances = np.zeros((len(arrays["weights"]), FEATURES, FEATURES))
        covariances[:, *_UPPER] = covariances[:, *_UPPER[::-1]] = arrays["covariances"]
        return cls(arrays["weights"].astype(float), arrays["means"].astype(float), covariances)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """As small as they can be, since a version is stored for every round."""
        whole = {"weights": self.weights, "means": self.means, "covariances": self.covariances[:, *_UPPER]}
        return {name: array.astype(np.float32) for name, array in whole.items()}

    def log_density(self, rows: Floats) -> Floats:
        return _expect(self, _moments(rows))[0]


class Rows:
    """A training set, from how often each pattern was seen."""

    def __init__(self, counts: Codes) -> None:
        self.size = int(counts.sum())
        self.distinct = rows_of(np.flatnonzero(counts))
        self.counts = counts[counts > 0].astype(np.float32)
        self.moments = _moments(self.distinct)

    @classmethod
    def of(cls, patterns: Codes) -> "Rows":
        return cls(np.bincount(patterns, minlength=PATTERNS))


def first_guess(rows: Rows, components: int, rng: np.random.Generator) -> Mixture:
    """One component for each cluster of k-means, seeded as k-means++."""
    points, weighted = rows.distinct, rows.distinct.T * rows.counts
    lengths = np.square(points).sum(axis=1)
    centres, gaps = np.zeros((components, FEATURES)), np.full(len(points), 4.0 * FEATURES)
    for centre in centres:
        reach = np.cumsum(gaps * rows.counts)
        chosen = np.searchsorted(reach, rng.random() * reach[-1], side="right")
        centre[:] = points[chosen]
        gaps = np.minimum(gaps, lengths + lengths[chosen] - 2 * (points @ centre))
    for _ in range(5):
        nearest = (points @ (2 * centres.T) - np.square(centres).sum(axis=1)).argmax(axis=1)
        sizes = np.bincount(nearest, rows.counts, components)
        sums = np.column_stack([np.bincount(nearest, column, components) for column in weighted])
        centres = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], centres)
    return _maximise(rows, (np.arange(components)[:, None] == nearest) * rows.counts)


def fit(rows: Rows, start: Mixture) -> Mixture:
    """EM, until the mean log-likelihood settles."""
    mixture, before = start, -np.inf
    for _ in range(MOST_STEPS):
        log_density, shares = _expect(mixture, rows.moments, rows.counts)
        mixture, likelihood = _maximise(rows, shares), float(log_density @ rows.counts) / rows.size
        if abs(likelihood - before) < TOLERANCE:
            break
        before = likelihood
    return mixture


def bic(rows: Rows, mixture: Mixture) -> float:
    """Lower is better."""
    parameters = len(mixture.weights) * len(rows.moments) - 1
    return float(parameters * np.log(rows.size) - 2 * _expect(mixture, rows.moments)[0] @ rows.counts)


def sweep(
    rows: Rows,
    rng: np.random.Generator,
    sizes: Iterable[int] = range(1, MOST_COMPONENTS + 1),
    report: Callable[[float], None] = lambda progress: None,
) -> tuple[Mixture, list[float]]:
    """The mixture with the lowest BIC, and the BIC for each number of components that the rows can fill."""
    possible = [size for size in sizes if size <= len(rows.distinct)]
    mixtures = []
    for size in possible:
        mixtures.append(fit(rows, first_guess(rows, size, rng)))
        report(len(mixtures) / len(possible))
    curve = [bic(rows, mixture) for mixture in mixtures]
    return mixtures[int(np.argmin(curve))], curve


def _moments(rows: Floats) -> Floats:
    """1, each feature and each product of two, down the side. Both steps of EM are then one matrix product.

    About the middle code they are all -1, 0 or 1, so single precision loses little.
    """
    centred = np.ascontiguousarray(rows.T - 1, np.float32)
    return np.vstack([np.ones_like(centred[0]), centred, centred[_UPPER[0]] * centred[_UPPER[1]]])


def _expect(mixture: Mixture, moments: Floats, counts: Floats | float = 1.0) -> tuple[Floats, Floats]:
    """Each row's log density, and how its count is shared among the components."""
    precisions, means = np.linalg.inv(mixture.covariances), mixture.means - 1
    linear = (precisions @ means[..., None])[..., 0]
    spread = np.linalg.slogdet(2 * np.pi * mixture.covariances)[1] + (linear * means).sum(axis=1)
    quadratic = -0.5 * precisions[:, *_UPPER] * _TWICE_OFF_DIAGONAL
    shares = np.column_stack([np.log(mixture.weights) - 0.5 * spread, linear, quadratic]).astype(np.float32) @ moments
    peaks = shares.max(axis=0)
    shares -= peaks
    np.exp(np.maximum(shares, _NEGLIGIBLE, out=shares), out=shares)
    totals = shares.sum(axis=0)
    shares *= counts / totals
    return np.log(totals, dtype=float) + peaks, shares


def _maximise(rows: Rows, shares: Floats) -> Mixture:
    sums = (shares @ rows.moments.T).astype(float)
    sizes = sums[:, 0] + 10 * np.finfo(float).eps
    means = sums[:, 1 : 1 + FEATURES] / sizes[:, None]
    squares = np.empty((len(sums), FEATURES, FEATURES))
    squares[:, *_UPPER] = squares[:, *_UPPER[::-1]] = sums[:, 1 + FEATURES :] / sizes[:, None]
    covariances = squares - means[:, :, None] * means[:, None] + REGULARISATION * np.eye(FEATURES)
    return Mixture(sizes / sizes.sum(), means + 1, covariances)
