"""Cutting what may be a hand out of a depth picture: a hand held out is nearer than all around it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.hands.types import Floats

Millimetres = NDArray[np.uint16]
Mask = NDArray[np.uint8]

UNKNOWN = 60_000
HAND_DEPTH_MM = 150
NOISE_MM = 35
REACH = 4.2
"""How far a hand extends from the middle of its palm, in radii of the palm."""
MIN_RADIUS = 4
ANGLES, RINGS = 96, 16

_TURNS = np.linspace(0, 2 * np.pi, ANGLES, endpoint=False)[:, None]
_SPOKES = np.stack([np.cos(_TURNS), np.sin(_TURNS)]) * np.linspace(0.25, REACH, RINGS)
_3X3, _5X5 = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)


@dataclass(frozen=True, eq=False)
class Blob:
    """Its arrays cover a box whose top left is `corner`, and its palm is placed within that box."""

    corner: tuple[int, int]
    mask: Mask
    depth: Millimetres
    palm: tuple[int, int]
    radius: float

    @cached_property
    def distance(self) -> float:
        return float(self.depth[self.palm[::-1]])

    @cached_property
    def hand(self) -> Mask:
        """The mask without the far end of the arm."""
        disc = cv2.circle(np.zeros_like(self.mask), self.palm, round(REACH * self.radius), 1, -1)
        return self.mask & cast(Mask, disc)

    def outline(self) -> Floats:
        contours, _ = cv2.findContours(self.hand, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        simple = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 0.04 * self.radius, True)
        return np.asarray(simple[:, 0] + self.corner, float)

    def patch(self) -> Floats:
        """A row for each direction from the palm: the silhouette at each ring, then the relief at each."""
        relief = np.clip((self.distance - self.depth.astype(np.float32)) / 50, -2, 2) * self.mask
        both = cv2.GaussianBlur(np.dstack([self.mask, relief]), (0, 0), 0.07 * self.radius)
        x, y = (_SPOKES * self.radius + np.reshape(self.palm, (2, 1, 1))).astype(np.float32)
        return np.asarray(cv2.remap(both, x, y, cv2.INTER_LINEAR).transpose(0, 2, 1).reshape(ANGLES, -1), np.float32)


def cleaned(depth: Millimetres) -> Millimetres:
    """Specks, which a time-of-flight sensor scatters where it sees nothing, become UNKNOWN; so does zero."""
    marked = np.where(depth == 0, np.uint16(UNKNOWN), depth)
    median = cv2.medianBlur(marked, 3)
    agrees = (cv2.absdiff(marked, median) <= NOISE_MM).view(np.uint8)
    trusted = cv2.boxFilter(agrees, -1, (3, 3), normalize=False) >= 6
    return cast(Millimetres, np.where(trusted, median, np.uint16(UNKNOWN)))


def nearest_first(depth: Millimetres, most: int, band: float = HAND_DEPTH_MM) -> Iterator[Blob]:
    """The things that stand out in a cleaned picture, each cut `band` behind its nearest part."""
    # A seed is a patch rather than a pixel, and lies on a surface that nothing close by is nearer than.
    seeds = cv2.dilate(depth, _5X5, borderType=cv2.BORDER_REPLICATE)
    for _ in range(4 * most):
        nearest, _, seed, _ = cv2.minMaxLoc(seeds)
        if nearest >= UNKNOWN or not most:
            return
        mask, (x, y, width, height) = _joined(depth <= min(nearest + band, UNKNOWN - 1), seed)
        box = np.s_[y : y + height, x : x + width]
        if blob := _blob((x, y), mask[box], depth[box], nearest, band):
            yield blob
            most -= 1
            mask, _ = _joined(depth <= min(nearest + 2 * band, UNKNOWN - 1), seed)
        seeds[mask > 0] = UNKNOWN


def _joined(within: NDArray[np.bool], seed: cv2.typing.Point) -> tuple[Mask, cv2.typing.Rect]:
    mask = np.zeros(np.add(within.shape, 2), np.uint8)
    *_, box = cv2.floodFill(within.view(np.uint8), mask, seed, 1, flags=4 | cv2.FLOODFILL_MASK_ONLY | 1 << 8)
    return mask[1:-1, 1:-1], box


def _blob(corner: tuple[int, int], mask: Mask, depth: Millimetres, nearest: float, band: float) -> Blob | None:
    solid = cv2.morphologyEx(np.pad(mask, 2), cv2.MORPH_CLOSE, _3X3)
    room = cv2.distanceTransform(solid, cv2.DIST_L2, 5)[2:-2, 2:-2]
    # An arm can be as thick as the palm, but lies behind it.
    behind = cv2.blur(np.clip((depth.astype(np.float32) - nearest) / band, 0, 1), (5, 5))
    _, _, _, (x, y) = cv2.minMaxLoc(room * (1 - 0.45 * behind) * mask)
    radius = float(room[y, x])
    return Blob(corner, mask, depth, (x, y), radius) if radius >= MIN_RADIUS else None
