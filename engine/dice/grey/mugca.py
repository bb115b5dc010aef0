"""The modified unsupervised grey clustering algorithm (MUGCA), for any points."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

OMEGA, OMEGA_STEP = 0.7, 0.05
XI, XI_STEP, MAX_XI = 0.8, 0.1, 3.0

_MAX_MOVES = 50
_AT_REST = 1e-6


@dataclass(frozen=True)
class Clustering:
    labels: NDArray[np.intp]
    """Each point's cluster, numbered from 0."""
    centres: NDArray[np.float64]
    omega: float
    xi: float
    performance_index: float
    """PI: the sum over the clusters of their points' mean distance from the centre, in the points' units."""
    iterations: int
    """How many pairs of ω and ξ were tried."""
    converged: bool
    """Whether there are as many clusters as expected. If not, this is the nearest miss."""


def mugca(
    points: ArrayLike,
    expected: int,
    *,
    omega: float = OMEGA,
    xi: float = XI,
    omega_step: float = OMEGA_STEP,
    xi_step: float = XI_STEP,
    least_pi: bool = False,
) -> Clustering:
    """Raise ξ, then ω, from these starting values until the points (one a row) fall into `expected` clusters.

    With `least_pi` the whole grid is tried, and of the pairs that give that many clusters the least PI wins.
    """
    data = np.asarray(points, float)
    if data.ndim != 2 or not data.size or not np.isfinite(data).all():
        raise ValueError("MUGCA needs at least one point, each a row of finite numbers")
    if not (expected >= 1 and 0 < omega < 1 and 0 < xi <= MAX_XI and omega_step > 0 and xi_step > 0):
        raise ValueError("MUGCA needs at least one cluster, 0 < ω < 1, 0 < ξ ≤ 3 and steps above 0")
    if expected == 1:
        # Relations are relative to the points' own spread, so a lone cluster would always be split.
        return _clustering(data, np.zeros(len(data), np.intp), omega, xi, 0, expected)

    tried: list[tuple[NDArray[np.intp], float, float]] = []
    for weight, coefficients in _grid(omega, xi, omega_step, xi_step):
        for coefficient, labels in zip(coefficients.tolist(), _settle(data, weight, coefficients), strict=True):
            tried.append((labels, weight, coefficient))
            if labels.max() + 1 == expected and not least_pi:
                return _clustering(data, *tried[-1], len(tried), expected)
    misses = [abs(int(labels.max()) + 1 - expected) for labels, _, _ in tried]
    nearest = [trial for trial, miss in zip(tried, misses, strict=True) if miss == min(misses)]
    found = (_clustering(data, *trial, len(tried), expected) for trial in (nearest if least_pi else nearest[:1]))
    return min(found, key=lambda clustering: clustering.performance_index)


def relation(points: NDArray[np.float64], xi: ArrayLike) -> NDArray[np.float64]:
    """The grey relational coefficient of every two points (equations 1 and 2), for one set of points or a stack."""
    features = np.swapaxes(points, -1, -2)
    gaps = np.abs(features[..., :, None] - features[..., None, :])
    widest = gaps.max(axis=(-3, -2, -1), keepdims=True)
    closeness = 1 - gaps / np.where(widest > 0, widest, 1)
    related: NDArray[np.float64] = (closeness ** np.asarray(xi)[..., None, None, None]).mean(axis=-3)
    return related


def _grid(omega: float, xi: float, omega_step: float, xi_step: float) -> Iterator[tuple[float, NDArray[np.float64]]]:
    coefficients = np.arange(xi, MAX_XI + 1e-9, xi_step).round(9)
    for weight in np.arange(omega, 1 - 1e-9, omega_step).round(9).tolist():
        yield weight, coefficients


def _settle(data: NDArray[np.float64], omega: float, coefficients: NDArray[np.float64]) -> NDArray[np.intp]:
    """Steps 2 to 5 for each ξ at once: move each point to the mean of those related to it until none moves."""
    moved = np.repeat(data[None], len(coefficients), axis=0)
    tolerance = _AT_REST * np.ptp(data, axis=0).max()
    moving = np.arange(len(coefficients))
    for _ in range(_MAX_MOVES):
        before = moved[moving]
        related = (relation(before, coefficients[moving]) >= omega).astype(float)
        moved[moving] = after = related @ before / related.sum(axis=-1, keepdims=True)
        moving = moving[np.abs(after - before).max(axis=(1, 2)) > tolerance]
        if not moving.size:
            break
    together = sum(np.abs(axis[:, :, None] - axis[:, None, :]) for axis in np.moveaxis(moved, -1, 0)) <= 100 * tolerance
    leaders = np.argmax(together, axis=-1)
    numbers = np.cumsum(leaders == np.arange(len(data)), axis=-1) - 1
    return np.take_along_axis(numbers, leaders, axis=-1)


def _clustering(
    data: NDArray[np.float64], labels: NDArray[np.intp], omega: float, xi: float, iterations: int, expected: int
) -> Clustering:
    clusters = [data[labels == label] for label in np.unique(labels)]
    centres = np.array([cluster.mean(axis=0) for cluster in clusters])
    index = sum(np.linalg.norm(cluster - centres[i], axis=1).mean() for i, cluster in enumerate(clusters))
    return Clustering(labels, centres, omega, xi, float(index), iterations, len(clusters) == expected)
