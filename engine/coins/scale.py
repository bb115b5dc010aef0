"""One scale for a scene, from the coins whose designs are plain, to name those whose designs are not.

Each coin is measured against the scale that the *others* give at its place, so none vouches for itself.
"""

from collections.abc import Sequence

import numpy as np

from engine.coins.ellipses import Array
from engine.coins.objects import Found, outlines

_SPREAD, _SPREAD_COINS = 0.017, 5
"""Of a coin's measured size about its true one, as a logarithm; this counts as so many of the picture's own coins."""
_STRAYS, _STRAY_SPREAD = 0.02, 0.06
_OTHER_SIZES = 0.8
"""The range of the sizes of coin-like things, 14 to 31 mm, as a logarithm."""
_GIVEN_SPREAD = 0.02
_UNTILTED = 0.015
"""The stretch that shadows give."""


def sizes(outlines: Array) -> Array:
    """Diameters in pixels, with the scene's tilt undone."""
    undone: Array = 2 * outlines[:, 2] * (1 + _stretch(outlines))
    return undone


def size_odds(found: Sequence[Found], diameters_mm: Array, side: int, mm_per_pixel: float | None) -> Array:
    """coins x designs: what each coin's size adds to its log odds. `side` is the picture's longer one."""
    shapes = outlines(found)
    # The rim gives the size, as portraits have been redrawn. Where the design is far smaller or larger, a shadow or a
    # pattern has fooled it.
    apart = np.log([each.rim[2] / each.outline[2] for each in found])
    implied = (np.log(sizes(shapes)) + apart * (1 - (np.abs(apart) / 0.12).clip(0, 0.7)))[:, None] - np.log(
        diameters_mm
    )
    stretch = _stretch(shapes)
    misshapen = np.hypot(*(shapes[:, 3:] - np.median(shapes[:, 3:], axis=0)).T)
    own_noise = (0.3 * apart) ** 2 + np.maximum(0, misshapen - 0.03) ** 2
    noise = _SPREAD**2 + own_noise
    # Under a tilt, the scale slopes across the picture by about the tilt's tangent.
    slope = 0.08 + 2 * np.sqrt(max(0, stretch - _UNTILTED)) / (1 - stretch)
    terms = np.column_stack([np.ones(len(found)), (shapes[:, :2] - shapes[:, :2].mean(axis=0)) / side * slope])
    own = implied[np.arange(len(found)), [each.odds.argmax() for each in found]]
    anchors = np.array([each.certain for each in found])
    expected, variance = _from_the_others(terms, own, anchors / noise, mm_per_pixel)
    if anchors.any():
        strays = np.abs(own - expected) / np.sqrt(variance + noise)
        anchors &= strays < max(3, 2 * np.median(strays[anchors]))
        spread = (_SPREAD_COINS + (strays[anchors & (variance < 1)] ** 2).sum()) / (_SPREAD_COINS + anchors.sum() - 1)
        noise = spread * _SPREAD**2 + own_noise
        expected, variance = _from_the_others(terms, own, anchors / noise, mm_per_pixel)
    usual, stray = (
        _normal(implied - expected[:, None], (variance + w)[:, None]) for w in (noise, noise + _STRAY_SPREAD**2)
    )
    fits = _OTHER_SIZES * ((1 - _STRAYS) * usual + _STRAYS * stray)
    return np.where(variance[:, None] < 1, np.log(fits + 1e-4), 0)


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
