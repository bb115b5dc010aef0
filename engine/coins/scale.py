"""One scale for a scene, from the coins whose designs are plain, to name those whose designs are not.

Each coin is measured against the scale that the *others* give at its place, so none vouches for itself.
"""

import numpy as np

from engine.coins.ellipses import Array

_SPREAD = 0.017
"""Of a coin's measured size about its true one, as a logarithm."""
_STRAYS, _STRAY_SPREAD = 0.02, 0.06
_OTHER_SIZES = 0.8
"""The range of the sizes of coin-like things, 14 to 31 mm, as a logarithm."""
_GIVEN_SPREAD = 0.02
_ANCHOR = 0.9


def chances(odds: Array) -> Array:
    """From log odds against `other` to probabilities, with `other` last."""
    logits = np.column_stack([odds, np.zeros(len(odds))])
    shares: Array = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    return shares


def sizes(outlines: Array) -> Array:
    """Diameters in pixels, with the scene's tilt undone."""
    undone: Array = 2 * outlines[:, 2] * (1 + _stretch(outlines))
    return undone


def size_odds(outlines: Array, odds: Array, diameters_mm: Array, side: int, mm_per_pixel: float | None) -> Array:
    """coins x designs: what each coin's size adds to its log odds. `side` is the picture's longer one."""
    implied = np.log(sizes(outlines))[:, None] - np.log(diameters_mm)
    stretch = _stretch(outlines)
    # Under a tilt, the scale slopes across the picture by about the tilt's tangent.
    slope = 0.08 + 2 * np.sqrt(stretch) / (1 - stretch)
    places = (outlines[:, :2] - outlines[:, :2].mean(axis=0)) / side * slope
    terms = np.column_stack([np.ones(len(places)), places])
    spread = _SPREAD + 0.1 * stretch
    added = np.zeros_like(odds)
    plain = chances(odds)[:, :-1].max(axis=1) > _ANCHOR
    best = implied[np.arange(len(odds)), odds.argmax(axis=1)]
    anchors = plain
    for _ in range(2):
        expected, variance = _from_the_others(terms, best, anchors / spread**2, mm_per_pixel)
        misses = implied - expected[:, None]
        usual, stray = (_normal(misses, variance[:, None] + width**2) for width in (spread, _STRAY_SPREAD))
        fits = _OTHER_SIZES * ((1 - _STRAYS) * usual + _STRAYS * stray)
        added = np.where(variance[:, None] < 1, np.log(fits + 1e-4), 0)
        strays = np.abs(best - expected) / np.sqrt(variance + spread**2)
        anchors = plain & (strays < max(3, 2 * np.median(strays[plain]) if plain.any() else 0))
    return added


def _stretch(outlines: Array) -> float:
    return float(np.hypot(*np.median(outlines[:, 3:], axis=0)))


def _from_the_others(terms: Array, values: Array, weights: Array, mm_per_pixel: float | None) -> tuple[Array, Array]:
    """The mean and variance at each coin of a plane fitted without it."""
    level, firmness = (-np.log(mm_per_pixel), _GIVEN_SPREAD**-2) if mm_per_pixel else (0.0, 1e-4)
    each = weights[:, None, None] * terms[:, :, None] * terms[:, None]
    pulls = (weights * (values - level))[:, None] * terms
    gains = np.linalg.solve(np.diag([firmness, 1, 1]) + each.sum(axis=0) - each, terms[..., None])[..., 0]
    return level + (gains * (pulls.sum(axis=0) - pulls)).sum(axis=1), (gains * terms).sum(axis=1)


def _normal(misses: Array, variance: Array) -> Array:
    density: Array = np.exp(-0.5 * misses**2 / variance) / np.sqrt(2 * np.pi * variance)
    return density
