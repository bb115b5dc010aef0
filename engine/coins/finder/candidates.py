"""Where circles may be, at every size: a Hough transform of edge directions, done as a convolution.

Directions count and strengths hardly do, so a grey coin on grey shows as well as a bright one. Stripes and grain cancel.
"""

from functools import lru_cache

import cv2
import numpy as np

from engine import pictures
from engine.coins.ellipses import Array, Pyramid, circles

SEARCH_SIDE = 512
_RADII = 6.4 * 2 ** (np.arange(4) / 4)
"""One octave, searched at each half size."""
_MARGIN = 14
_NOISE = 14.0
"""A Sobel response, over three channels, below which a direction means little."""
_LEAST_VOTE = 0.29
_CLOSE_UPS = (0.49, 0.43, 0.37)
"""Radii, as shares of the short side, always tried in the middle: a close-up's lettering can outvote its rim."""
_MOST = 300
_SUM = np.ones((1, 3), np.float32)


def propose(pyramid: Pyramid) -> tuple[Array, Array]:
    """Circles, best first, and the share of each one's rim that voted for it."""
    longest = max(pyramid.width, pyramid.height)
    level = max(0, int(np.log2(longest / SEARCH_SIDE)))
    image: Array = pictures.shrink(pyramid.level(level), min(SEARCH_SIDE, max(longest * 2 // 3, 64)))
    scale = longest / max(image.shape[:2])
    found, finer = [np.empty((0, 4))], None
    while min(image.shape[:2]) >= 1.8 * _RADII[0]:
        own = _directions(image)
        # A thin rim is lost when the picture is halved, but not when its directions are.
        field = (
            own
            if finer is None
            else [cv2.addWeighted(a, 0.5, _half(b), 0.7, 0) for a, b in zip(own, finer, strict=True)]
        )
        x, y, radius, vote = _peaks(field)
        found.append(np.column_stack([(x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5, radius * scale, vote]))
        image, scale, finer = _half(image), 2 * scale, own
    rows = np.vstack(found)
    rows = _distinct(rows[np.argsort(-rows[:, 3])[: 2 * _MOST]])[:_MOST]
    middle, side = ((pyramid.width - 1) / 2, (pyramid.height - 1) / 2), min(pyramid.width, pyramid.height)
    rows = np.vstack([rows, [(*middle, share * side, _LEAST_VOTE) for share in _CLOSE_UPS]])
    return circles(*rows.T[:3]), rows[:, 3]


def _half(image: Array) -> Array:
    return cv2.resize(image, None, fx=0.5, fy=0.5)


def _directions(image: Array) -> list[Array]:
    """The cosine and sine of twice the edge's angle, fading where the edge is weak for its neighbourhood."""
    dx, dy = cv2.Sobel(image, cv2.CV_32F, 1, 0), cv2.Sobel(image, cv2.CV_32F, 0, 1)
    xx, yy, xy = (cv2.transform(a * b, _SUM) for a, b in ((dx, dx), (dy, dy), (dx, dy)))
    energy = xx + yy
    weight = 1 / (energy + 0.25 * cv2.blur(energy, (7, 7)) + _NOISE**2)
    return [(xx - yy) * weight, 2 * xy * weight]


def _peaks(field: list[Array]) -> tuple[Array, Array, Array, Array]:
    height, width = field[0].shape
    rows, columns = (cv2.getOptimalDFTSize(-(-(side + _MARGIN) // 16) * 16) for side in (height, width))
    cosine, sine = (
        cv2.dft(cv2.copyMakeBorder(part, 0, rows - height, 0, columns - width, cv2.BORDER_CONSTANT)) for part in field
    )
    votes = [
        cv2.idft(cv2.mulSpectrums(cosine, a, 0) + cv2.mulSpectrums(sine, b, 0), flags=cv2.DFT_REAL_OUTPUT)
        for a, b in _rings(rows, columns)
    ]
    best = np.maximum.reduce(votes)[:height, :width]
    peaks = (best >= cv2.dilate(best, np.ones((5, 5), np.uint8))) & (best > _LEAST_VOTE)
    y, x = np.divmod(np.flatnonzero(peaks), width)
    return x, y, _RADII[np.argmax([vote[y, x] for vote in votes], axis=0)], best[y, x]


@lru_cache(maxsize=24)
def _rings(rows: int, columns: int) -> list[tuple[Array, Array]]:
    """The spectra of what a circle of each radius looks like in the two fields."""
    y, x = np.mgrid[-_MARGIN : _MARGIN + 1, -_MARGIN : _MARGIN + 1]
    angle = 2 * np.arctan2(y, x)

    def spectrum(kernel: Array) -> Array:
        whole = np.zeros((rows, columns), np.float32)
        whole[y, x] = kernel / whole.size
        return cv2.dft(whole)

    rings = [np.exp(-0.5 * ((np.hypot(x, y) - radius) / (0.085 * radius)) ** 2) for radius in _RADII]
    return [
        (spectrum(ring * np.cos(angle) / ring.sum()), spectrum(ring * np.sin(angle) / ring.sum())) for ring in rings
    ]


def _distinct(rows: Array) -> Array:
    x, y, radius = rows.T[:3].astype(np.float32)
    same = ((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2 < (0.25 * radius) ** 2) & (
        np.abs(radius / radius[:, None] - 1) < 0.22
    )
    kept: Array = rows[~np.triu(same, 1).any(axis=0)]
    return kept
