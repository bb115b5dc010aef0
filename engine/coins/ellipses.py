"""Outlines, many at a time, and the pixels under them.

An outline is a row (x, y, r, p, q): the unit circle stretched by r [[1 + p, q], [q, 1 - p]] and moved to (x, y).
"""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.types import Picture

Array = NDArray[Any]

_REMAP_ROWS = 32_000
"""OpenCV's remap takes no more."""


def circles(x: Array, y: Array, radius: Array) -> Array:
    return np.column_stack([x, y, radius, 0 * x, 0 * x]).astype(np.float32)


def stretch(outlines: Array) -> Array:
    stretched: Array = np.hypot(outlines[:, 3], outlines[:, 4])
    return stretched


def diameters(outlines: Array) -> Array:
    """The long axes, which a tilt doesn't shorten."""
    long: Array = 2 * outlines[:, 2] * (1 + stretch(outlines))
    return long


def moved(outlines: Array, steps: Array) -> Array:
    """Each outline after a small step (x, y, r, p, q), taken in the frame in which it is the unit circle."""
    x, y, r, p, q = np.moveaxis(outlines, -1, 0)
    dx, dy, dr, dp, dq = np.moveaxis(steps, -1, 0)
    centre = x + r * ((1 + p) * dx + q * dy), y + r * (q * dx + (1 - p) * dy)
    return np.stack([*centre, r * (1 + dr), p + dp, q + dq], axis=-1).astype(np.float32)


@cache
def polar_grid(inner: float, outer: float, rings: int, rays: int) -> Array:
    """2 x rings x rays: the x and y of points round the unit circle."""
    angles = np.arange(rays) * 2 * np.pi / rays
    rim = np.stack([np.cos(angles), np.sin(angles)])
    return np.asarray(np.linspace(inner, outer, rings)[:, None] * rim[:, None], np.float32)


def points(outlines: Array, grid: Array) -> tuple[Array, Array]:
    """Where a grid on the unit circle falls for each outline."""
    x, y, r, p, q = outlines.T
    terms = np.vstack([grid.reshape(2, -1), np.ones((1, grid[0].size), np.float32)])
    shape = len(outlines), *grid.shape[1:]
    across, down = np.column_stack([r * (1 + p), r * q, x]), np.column_stack([r * q, r * (1 - p), y])
    return (across @ terms).reshape(shape), (down @ terms).reshape(shape)


def reach(outlines: Array, x: Array, y: Array) -> Array:
    """outlines x the points' shape: how far out each point is, where 1 is on the outline."""
    cx, cy, r, p, q = outlines.T.reshape(5, -1, *[1] * x.ndim)
    dx, dy = x - cx, y - cy
    far: Array = np.hypot((1 - p) * dx - q * dy, (1 + p) * dy - q * dx) / (r * (1 - p * p - q * q))
    return far


class Pyramid:
    """A picture at each half size, so that any outline can be sampled without aliasing."""

    def __init__(self, picture: Picture) -> None:
        self.height, self.width = picture.shape[:2]
        self._levels: list[Array] = [picture]

    def level(self, number: int) -> Array:
        while len(self._levels) <= number:
            last = self._levels[-1]
            self._levels.append(last if min(last.shape[:2]) < 2 else cv2.resize(last, None, fx=0.5, fy=0.5))
        return self._levels[number]

    def sample(self, outlines: Array, grid: Array, radius: float) -> Array:
        """outlines x the grid's shape x BGR, each from the smallest level in which it has at least this radius."""
        levels = np.log2(np.maximum(outlines[:, 2] / radius, 1)).astype(int)
        scaled = outlines.copy()
        scaled[:, :3] = (outlines[:, :3] + np.array([0.5, 0.5, 0])) / 2.0 ** levels[:, None] - np.array([0.5, 0.5, 0])
        out = np.empty((len(outlines), *grid.shape[1:], 3), np.uint8)
        for level in np.unique(levels):
            out[levels == level] = remap(self.level(level), *points(scaled[levels == level], grid))
        return out

    def straightened(self, outline: Array, radius: float, side: int) -> Array:
        """A square in the middle of which the outline is a circle of this radius."""
        x, y, r, p, q = outline.tolist()
        level = int(np.log2(max(r / (0.7 * radius), 1)))
        stretch = np.array([[1 + p, q], [q, 1 - p]]) * r / radius / 2**level
        corner = (np.array([x, y]) + 0.5) / 2**level - 0.5 - stretch.sum(axis=1) * (side - 1) / 2
        onto, flags = np.column_stack([stretch, corner]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self.level(level), onto, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def shows(self, x: Array, y: Array) -> Array:
        inside: Array = (x >= 0) & (y >= 0) & (x <= self.width - 1) & (y <= self.height - 1)
        return inside


def remap(image: Array, x: Array, y: Array) -> Array:
    """The image at points of any shape."""
    across, down = x.reshape(-1, x.shape[-1]), y.reshape(-1, x.shape[-1])
    parts = [
        cv2.remap(image, across[rows], down[rows], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for rows in (slice(start, start + _REMAP_ROWS) for start in range(0, len(across), _REMAP_ROWS))
    ]
    return (parts[0] if len(parts) == 1 else np.concatenate(parts)).reshape(*x.shape, *image.shape[2:])
