"""Where circles may be, at every size: a Hough transform of edge directions, done as a convolution.

Directions count and strengths hardly do, so a grey coin on grey shows as well as a bright one.
Stripes and grain cancel.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce

import cv2
import numpy as np

from engine import pictures
from engine.coins.ellipses import Array, Pyramid, circles

_SEARCH_SIDE = 512
_RADII = 6.4 * 2 ** (np.arange(4) / 4)
"""One octave, searched at each half size."""
_MARGIN = 14
_NOISE = 14.0
"""A Sobel response, over three channels, below which a direction means little."""
_LEAST_VOTE = 0.29
_CLOSE_UPS = (0.49, 0.43, 0.37)
"""Radii, as shares of the short side, always tried in the middle: a close-up's lettering can outvote its rim."""
_SUM = np.ones((1, 3), np.float32)


@dataclass(frozen=True, eq=False)
class Band:
    """The circles of a range of sizes, best first."""

    circles: Array
    votes: Array
    """The share of each one's rim that voted for it."""
    least_radius: float


def bands(pyramid: Pyramid) -> Iterator[Band]:
    """Large circles, then small, then tiny ones. Each band costs four times the last: stop once one will do."""
    longest, short = max(pyramid.width, pyramid.height), min(pyramid.width, pyramid.height)
    side = min(_SEARCH_SIDE, max(longest * 2 // 3, 64))
    finest, *rest = _octaves(pyramid, side)
    middle = (pyramid.width - 1) / 2, (pyramid.height - 1) / 2
    close_ups = np.array([(*middle, share * short, _LEAST_VOTE) for share in _CLOSE_UPS])
    yield _band(rest, close_ups, 2 * finest[1])
    yield _band([finest], close_ups[:0], finest[1])
    if side > _SEARCH_SIDE // 2:
        finest = next(_octaves(pyramid, min(longest, 2 * side)))
        yield _band([finest], close_ups[:0], finest[1])


def _octaves(pyramid: Pyramid, side: int) -> Iterator[tuple[list[Array], float]]:
    """Directions at this size and each half of it, and the picture's pixels to one of theirs."""
    longest = max(pyramid.width, pyramid.height)
    image: Array = pictures.shrink(pyramid.level(max(0, int(np.log2(longest / side)))), side)
    scale, own = longest / max(image.shape[:2]), _directions(image)
    yield own, scale
    while min(image.shape[:2]) >= 3.6 * _RADII[0]:
        image, scale, finer = _half(image), 2 * scale, own
        own = _directions(image)
        # A thin rim is lost when the picture is halved, but not when its directions are.
        yield [cv2.addWeighted(a, 0.5, _half(b), 0.7, 0) for a, b in zip(own, finer, strict=True)], scale


def _band(octaves: list[tuple[list[Array], float]], first: Array, least_scale: float) -> Band:
    found = [np.empty((0, 4))]
    for field, scale in octaves:
        x, y, radius, vote = _peaks(field)
        found.append(np.column_stack([(x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5, radius * scale, vote]))
    rows = np.vstack(found)
    rows = np.vstack([first, rows[np.argsort(-rows[:, 3])]])
    return Band(circles(*rows.T[:3]), rows[:, 3], least_scale * _RADII[0])


def best(rough: Array, votes: Array, most: int) -> Array:
    """The numbers of the first circles, without near copies. Those for a close-up are all kept."""
    x, y, radius = rough[: 2 * most].T[:3]
    same = ((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2 < (0.25 * radius) ** 2) & (
        np.abs(radius / radius[:, None] - 1) < 0.22
    )
    voted = votes[: 2 * most, None] > _LEAST_VOTE
    return np.flatnonzero(~(np.triu(same, 1) & voted & voted.T).any(axis=0))[:most]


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
    best = reduce(cv2.max, votes)[:height, :width]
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
