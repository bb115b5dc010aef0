"""Comparing faces with templates at every rotation at once.

A pattern is a face's spectra, whitened and of unit length: WAVES x (CHANNELS * RINGS). A template is a mean of patterns
turned to agree. Scores are correlations in units of their spread between unrelated faces: chance gives 3 to 5.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.coins import relief
from engine.coins.ellipses import Array
from engine.coins.relief import CHANNELS, RAYS, RINGS, WAVES

MATCHED = 6.0
"""A score that chance doesn't reach."""
STILL = np.zeros((1, 5), np.float32)
AS_FOUND = relief.places(STILL)

_PERFECT = 24.0
_GOOD_ENOUGH = 7.0
_RIVALS = 4
_TURNS = np.arange(6) * np.pi / 3
_WIDE = np.array(
    [(0, 0, grow, 0, 0) for grow in (0, -0.08, -0.04, 0.05, 0.1)]
    + [(0.05 * np.cos(turn), 0.05 * np.sin(turn), -0.02, 0, 0) for turn in _TURNS],
    np.float32,
)
_NUDGE = np.float32(0.025)
_NUDGES = np.vstack([STILL, np.eye(5), -np.eye(5)]).astype(np.float32) * _NUDGE


@dataclass(frozen=True)
class Whitening:
    """Plays down what all faces share, so that a match rests on what is particular to a design."""

    mean: Array
    """CHANNELS x RINGS."""
    matrices: Array
    """CHANNELS x WAVES x RINGS x RINGS."""

    @classmethod
    def fit(cls, spectra: Array) -> "Whitening":
        mean = spectra[..., 0].real.mean(axis=0) * np.array([[1], [0], [1]], np.float32)
        # A ring counts by its area, and its mean has no negative wave to share its weight with.
        weights = np.sqrt(np.linspace(0.1, 0.91, RINGS)) * np.where(np.arange(WAVES), 1, 0.5)[:, None]
        waves = _centred(spectra, mean) * weights[..., None].astype(np.float32)
        values, vectors = np.linalg.eigh((waves @ waves.conj().swapaxes(2, 3)).real / len(spectra))
        scaled = vectors / np.sqrt(values + 1.5 * values.mean())[..., None, :]
        return cls(mean, (scaled @ vectors.swapaxes(2, 3) * weights[:, None]).astype(np.float32))

    def patterns(self, spectra: Array) -> Array:
        waves = (self.matrices @ _centred(spectra, self.mean).view(np.float32)).view(np.complex64)
        patterns = unit(waves.transpose(3, 1, 0, 2).reshape(len(spectra), WAVES, CHANNELS * RINGS))
        # A face of a few strong waves, such as a button's four holes, would otherwise match by chance.
        parts = patterns.view(np.float32)
        return unit(patterns * (np.einsum("nwk,nwk->nw", parts, parts) + 1 / WAVES)[..., None] ** -0.5)


def unit(patterns: Array) -> Array:
    parts = np.ascontiguousarray(patterns, np.complex64).view(np.float32)
    scaled: Array = parts / np.sqrt(np.einsum("nwk,nwk->n", parts, parts) + 1e-12)[:, None, None]
    return scaled.view(np.complex64)


def correlate(patterns: Array, templates: Array) -> Array:
    """patterns x templates x RAYS: the score at each turn."""
    products = patterns.conj().transpose(1, 0, 2) @ templates.transpose(1, 2, 0)
    pairs = np.ascontiguousarray(products.reshape(WAVES, -1).T).view(np.float32)
    scores: Array = (pairs @ _turns()).reshape(len(patterns), len(templates), RAYS)
    return scores


def turned(patterns: Array, turns: Array) -> Array:
    out: Array = patterns * np.exp(2j * np.pi / RAYS * np.outer(turns, np.arange(WAVES)))[..., None].astype("F")
    return out


def mirrored(patterns: Array) -> Array:
    out: Array = patterns.conj() * np.repeat(np.array([1, -1, 1], np.float32), RINGS)
    return out


def search(field: Array, whitening: Whitening, templates: Array, first: Array) -> tuple[Array, Array]:
    """Each template's score where the best one fits best, and the step that takes the outline there.

    `first` is the scores with the outline as it is. A shadow or a raised rim can put that out by a twentieth.
    """

    def scores_at(places: Array, tried: Array) -> Array:
        scores: Array = correlate(whitening.patterns(relief.spectra(field, places)), tried).max(axis=2)
        return scores

    if first.max() >= _GOOD_ENOUGH:
        return first, STILL[0]
    wide = first[None] if first.max() > MATCHED else scores_at(_wide_places(), templates)
    start = int(wide.max(axis=1).argmax())
    step = _WIDE[start]
    around = scores_at(_nudged_places(start), templates[np.argsort(-wide[start])[:_RIVALS]])
    leader = around[:, around.max(axis=0).argmax()]
    ahead, behind = leader[1:6], leader[6:]
    bend = np.maximum(2 * leader[0] - ahead - behind, 0.1 * leader[0] + 1e-6)
    last = step + _NUDGE * ((ahead - behind) / (2 * bend)).clip(-1.5, 1.5)
    scores = scores_at(relief.places(last[None]), templates)[0]
    return (scores, last) if scores.max() > wide[start].max() else (wide[start], step)


@cache
def _wide_places() -> Array:
    return relief.places(_WIDE)


@cache
def _nudged_places(start: int) -> Array:
    return relief.places(_WIDE[start] + _NUDGES)


def _centred(spectra: Array, mean: Array) -> Array:
    """CHANNELS x WAVES x RINGS x spectra."""
    waves = spectra.transpose(1, 3, 2, 0).copy()
    waves[:, 0] -= mean[..., None]
    return waves


@cache
def _turns() -> Array:
    terms = np.exp(2j * np.pi / RAYS * np.outer(np.arange(RAYS), np.arange(WAVES))) * _PERFECT
    return np.ascontiguousarray(terms.astype(np.complex64).view(np.float32).T)
