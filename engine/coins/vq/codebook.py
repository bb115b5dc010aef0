"""Vector quantisation of edge places, a histogram of them for each coin, and Bayes' choice between those."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from engine.coins.ellipses import Array

SHIPPED = Path(__file__).with_name("codebook.npz")
SPLITS = 5
_SETTLED = 1e-3
_MOST_PLACES = 60_000


@dataclass(frozen=True, eq=False)
class Codebook:
    centroids: Array
    names: tuple[str, ...]
    histograms: Array
    """names x centroids: the chance that one of that coin's edge pixels falls in each cell."""

    @classmethod
    def train(cls, places: Mapping[str, Sequence[Array]]) -> "Codebook":
        """`places` holds, for each coin's name, the edge places of each of its pictures."""
        pooled = {name: np.vstack(each) for name, each in sorted(places.items())}
        everything = np.vstack(list(pooled.values()))
        centroids = lbg(everything[:: 1 + len(everything) // _MOST_PLACES])
        counts = np.array([_counts(each, centroids) + 1 for each in pooled.values()])
        return cls(centroids, tuple(pooled), counts / counts.sum(axis=1, keepdims=True))

    @classmethod
    @cache
    def shipped(cls, template: int = 0) -> "Codebook":
        with np.load(SHIPPED) as arrays:
            return cls(arrays["centroids"][template], tuple(arrays["names"].tolist()), arrays["histograms"][template])

    def counts(self, places: Array) -> Array:
        return _counts(places, self.centroids)

    def log_likelihoods(self, places: Array) -> dict[str, float]:
        return dict(zip(self.names, (np.log(self.histograms) @ self.counts(places)).tolist(), strict=True))


def ship(codebooks: Sequence[Codebook]) -> None:
    """One for each edge template."""
    centroids, histograms = [each.centroids for each in codebooks], [each.histograms for each in codebooks]
    np.savez_compressed(SHIPPED, centroids=centroids, names=codebooks[0].names, histograms=histograms)


def lbg(places: Array, splits: int = SPLITS) -> Array:
    """Linde, Buzo and Gray: split every centroid in two, let them settle, and repeat."""
    centroids = places.mean(axis=0, keepdims=True)
    for split in range(splits):
        nudge = 0.01 * np.eye(2)[split % 2]
        centroids, before = np.vstack([centroids - nudge, centroids + nudge]), np.inf
        while True:
            cells = nearest(places, centroids)
            distortion = float(((places - centroids[cells]) ** 2).sum())
            if distortion >= before * (1 - _SETTLED):
                break
            counts = np.bincount(cells, minlength=len(centroids))[:, None]
            sums = np.column_stack([np.bincount(cells, axis, len(centroids)) for axis in places.T])
            centroids, before = np.where(counts, sums / np.maximum(counts, 1), centroids), distortion
    return np.asarray(centroids)


def nearest(places: Array, centroids: Array) -> Array:
    cells: Array = (places @ centroids.T - (centroids**2).sum(axis=1) / 2).argmax(axis=1)
    return cells


def _counts(places: Array, centroids: Array) -> Array:
    return np.bincount(nearest(places, centroids), minlength=len(centroids))
