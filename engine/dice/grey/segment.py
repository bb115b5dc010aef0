"""From a grey picture to pips: threshold, hole filling, closing and opening, then the pips' centres."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[Any]
"""One channel of 8 bits; a mask holds 0 and 255."""

MIN_PIP_AREA = 11
MAX_PIP_STRETCH = 2.0
PIP_SHARE = (0.09, 0.5)
"""The least and greatest diameter of a pip, in sides of its die. The greatest is an Asian die's one."""
USUAL_PIP_SHARE = 0.2

_SHARE_AMONG_OTHERS = (0.11, 0.33)
_LARGEST_DIE = 0.55
"""As a share of the frame. Anything larger is a bowl, with dice for its pips."""
_MAX_ABREAST = 15
_MAX_SPOTS = 150
"""More spots than this on one body are the weave of a cloth."""


@dataclass(frozen=True)
class Setting:
    threshold: int
    dark: bool = False
    """The polarity: dark dice with light pips."""
    kernel: int = 1


class Masks(NamedTuple):
    binary: Grey
    filled: Grey
    holes: Grey
    closed: Grey
    opened: Grey

    @property
    def cleaned(self) -> Grey:
        """The dice, with only the holes that outlasted closing and opening."""
        return cv2.subtract(self.filled, self.opened)


class Spot(NamedTuple):
    x: float
    y: float
    diameter: float

    @property
    def place(self) -> tuple[float, float]:
        return self.x, self.y

    def holds(self, other: "Spot") -> bool:
        return math.dist(self.place, other.place) < self.diameter / 2


@dataclass(frozen=True)
class Body:
    """One patch of the binary picture with round holes in it: a die, dice that touch, or the table itself."""

    outline: NDArray[Any]
    spots: tuple[Spot, ...]
    frame: tuple[int, int]
    """The picture's height and width."""

    @cached_property
    def area(self) -> float:
        return cv2.contourArea(self.outline)

    @cached_property
    def pips(self) -> tuple[Spot, ...]:
        """Its spots, less the specks beside them."""
        largest = sorted(spot.diameter for spot in self.spots)[-2:]
        return tuple(spot for spot in self.spots if spot.diameter >= 0.62 * min(largest) > 0.25 * max(largest)) or (
            max(self.spots, key=lambda spot: spot.diameter),
        )

    @cached_property
    def diameter(self) -> float:
        return sorted(pip.diameter for pip in self.pips)[len(self.pips) // 2]

    @cached_property
    def counts(self) -> list[int]:
        """How many dice it could be, going by its area and its pips' size."""
        possible = range(math.ceil(len(self.pips) / 6), min(len(self.pips), _MAX_ABREAST) + 1)
        shares = {n: self.diameter / math.sqrt(self.area / n) for n in possible}
        least, greatest = PIP_SHARE if len(self.pips) == 1 else _SHARE_AMONG_OTHERS
        return [n for n, share in shares.items() if least <= share <= greatest]

    @property
    def sizes(self) -> list[float]:
        """The side of a die, for each of `counts`."""
        return [math.sqrt(self.area / count) for count in self.counts]

    @property
    def likely_count(self) -> int:
        return min(self.counts, key=lambda n: abs(self.diameter / math.sqrt(self.area / n) - USUAL_PIP_SHARE))

    @cached_property
    def like_dice(self) -> bool:
        x, y, width, height = cv2.boundingRect(self.outline)
        cut_off = x == 0 or y == 0 or (y + height == self.frame[0]) or (x + width == self.frame[1])
        if cut_off or not self.counts or min(self.sizes) > _LARGEST_DIE * min(self.frame):
            return False
        solidity = self.area / cv2.contourArea(cv2.convexHull(self.outline))
        return solidity >= (0.85 if self.counts == [1] else 0.5)

    @property
    def middle(self) -> tuple[float, float]:
        moments = cv2.moments(cv2.convexHull(self.outline))
        return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]

    def depth(self, place: tuple[float, float]) -> float:
        """How far inside the outline a place is, in pixels."""
        return cv2.pointPolygonTest(self.outline, place, True)

    def is_bowl_of(self, other: "Body") -> bool:
        """Whether one of its pips is really that die."""
        return len(other.pips) > 1 and any(all(map(pip.holds, other.pips)) for pip in self.pips)

    def overlaps(self, other: "Body") -> bool:
        return self.depth(other.pips[0].place) > 0 or other.depth(self.pips[0].place) > 0


def binarise(grey: Grey, setting: Setting) -> Grey:
    return cv2.threshold(grey, setting.threshold, 255, cv2.THRESH_BINARY_INV if setting.dark else cv2.THRESH_BINARY)[1]


def segment(grey: Grey, setting: Setting) -> Masks:
    binary = binarise(grey, setting)
    flooded = cv2.copyMakeBorder(binary, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    cv2.floodFill(flooded, None, (0, 0), 255)
    holes = cv2.bitwise_not(flooded[1:-1, 1:-1])
    # An even kernel has no middle, so the second step mirrors the first's anchor lest the pips drift.
    kernel = np.ones((setting.kernel, setting.kernel), np.uint8)
    mirrored = ((setting.kernel - 1) // 2,) * 2
    closed = cv2.erode(cv2.dilate(holes, kernel), kernel, anchor=mirrored)
    opened = cv2.dilate(cv2.erode(closed, kernel), kernel, anchor=mirrored)
    return Masks(binary, cv2.bitwise_or(binary, holes), holes, closed, opened)


def find_bodies(binary: Grey) -> list[Body]:
    outlines, hierarchy = cv2.findContours(binary, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    if not outlines:
        return []
    parents = hierarchy[0, :, 3]
    spots: dict[int, list[Spot]] = {}
    for hole in np.flatnonzero(parents >= 0).tolist():
        if len(outlines[hole]) >= 10 and (spot := _round_spot(outlines[hole])):
            spots.setdefault(int(parents[hole]), []).append(spot)
    return [
        Body(outlines[parent], tuple(found), binary.shape)
        for parent, found in spots.items()
        if len(found) <= _MAX_SPOTS
    ]


def _round_spot(outline: NDArray[Any]) -> Spot | None:
    """The hole as a spot, if it is an ellipse not far from a circle."""
    area = cv2.contourArea(outline)
    if area < max(MIN_PIP_AREA, len(outline) ** 2 / 17):
        return None
    m = cv2.moments(outline)
    spread = math.sqrt(m["mu20"] * m["mu02"] - m["mu11"] ** 2)
    # Of all shapes, an ellipse has the least spread for its area: this ratio is 1 for it, and 0.955 for a square.
    if area**2 / (4 * math.pi * spread) < 0.96:
        return None
    if (m["mu20"] + m["mu02"]) / spread > MAX_PIP_STRETCH + 1 / MAX_PIP_STRETCH:
        return None
    return Spot(m["m10"] / area, m["m01"] / area, 2 * math.sqrt(area / math.pi))
