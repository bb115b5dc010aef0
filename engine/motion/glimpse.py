"""A frame made small, and indifferent to how brightly the table is lit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.types import Picture, Point

Plane = NDArray[Any]
"""An image of a glimpse's size. As a mask it is 8-bit, and nonzero where it holds."""

NEIGHBOURS = np.ones((3, 3), np.uint8)
TONE_PER_E = 60
"""Tone is a logarithm: a tenth more light is about four levels."""
FLAT = 128
"""The detail of a plain surface."""
CHANGE = 10
"""The least difference of detail that counts."""
_LEVELS = np.arange(256, dtype=np.float32)


@dataclass(frozen=True)
class Spot:
    """Where a thing lies, in a glimpse's pixels."""

    x: float
    y: float
    size: float

    def distance(self, x: float, y: float) -> float:
        """In multiples of its own size."""
        return float(np.hypot(self.x - x, self.y - y)) / self.size


class Glimpse:
    def __init__(self, at: float, tone: Plane, light: Sequence[float]) -> None:
        self.at = at
        self.tone = tone
        """Each colour against the picture's mean, so that exposure and white balance drop out."""
        self.light = light
        """That mean."""
        self.detail: Plane = cv2.addWeighted(tone, 1, cv2.blur(tone, (7, 7)), -1, FLAT)
        """Tone against its surroundings, from which soft shadows and bands of flicker drop out."""
        self.edges = strongest(cv2.morphologyEx(tone, cv2.MORPH_GRADIENT, NEIGHBOURS))
        self.shape: tuple[int, int] = tone.shape[:2]

    @classmethod
    def of(cls, small: Picture, at: float) -> "Glimpse":
        light = cv2.mean(small)[:3]
        return cls(at, cv2.LUT(small, np.rint(_tones(light).clip(0, 255)).astype(np.uint8)[None]), light)

    def colours(self, tone: Plane) -> Plane:
        """What these tones look like under this glimpse's light, in floating point."""
        table = np.stack([np.interp(_LEVELS, tones, _LEVELS) for tones in _tones(self.light).T], axis=1)
        return cv2.LUT(tone, table.astype(np.float32)[None])

    def grey_detail(self) -> Plane:
        return cv2.cvtColor(self.detail, cv2.COLOR_BGR2GRAY).astype(np.float32) - FLAT

    def changes(self, other: "Glimpse") -> Plane:
        """A mask of what differs by more than noise and a tremor of the camera explain."""
        difference = strongest(cv2.absdiff(self.detail, other.detail))
        sample = np.sort(difference[::8, ::8], axis=None)
        noise = int(sample[len(sample) // 3])
        beyond_tremor = cv2.addWeighted(difference, 1, other.edges, -0.25, 0)
        return cv2.threshold(beyond_tremor, max(CHANGE, 5 * noise), 255, cv2.THRESH_BINARY)[1]

    def likeness(self, other: "Glimpse", spot: Spot, slack: int = 1) -> float:
        """How alike the two look at a spot, up to 1, allowing for a slip of `slack` pixels."""
        side, centre = max(5, round(1.3 * spot.size)), (round(spot.x), round(spot.y))
        side |= 1
        patch = cv2.getRectSubPix(self.detail, (side, side), centre)
        around = cv2.getRectSubPix(other.detail, (side + 2 * slack, side + 2 * slack), centre)
        # OpenCV calls a featureless template a perfect match for anything.
        return float(cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED).max()) if np.ptp(patch) > 2 else 0.0

    def shifted(self, by: Point) -> "Glimpse":
        move = np.array([[1, 0, by[0]], [0, 1, by[1]]], np.float32)
        tone = cv2.warpAffine(self.tone, move, self.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        return Glimpse(self.at, tone, self.light)


def _tones(light: Sequence[float]) -> Plane:
    """The tone of each of the 256 levels of each colour."""
    # The floor keeps the logarithm from making much of the noise in dark places.
    floor = 12 + 0.1 * sum(light)
    offsets = [100 - TONE_PER_E * log(mean + floor) for mean in light]
    return np.asarray(np.add.outer(TONE_PER_E * np.log(_LEVELS + floor), offsets))


def glimpse_side(frame: Picture, smallest: float | None) -> int:
    """The longer side of a glimpse in which a thing of `smallest` pixels still shows."""
    longest = max(frame.shape[:2])
    return round(min(320, max(160, longest / min(4, (smallest or longest) / 6))))


def strongest(colours: Plane) -> Plane:
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def discs(shape: tuple[int, int], spots: Iterable[Spot], radius: float) -> Plane:
    """A mask of what lies within `radius` times its size of any spot."""
    mask = np.zeros(shape, np.uint8)
    for spot in spots:
        cv2.circle(mask, (round(spot.x), round(spot.y)), max(1, round(radius * spot.size)), 255, cv2.FILLED)
    return mask


def ring(shape: tuple[int, int], spot: Spot, among: Iterable[Spot]) -> Plane:
    """A mask of the surface around a spot, clear of the things on it."""
    return discs(shape, [spot], 1.5) & ~discs(shape, among, 0.9)


def share(mask: Plane, within: Plane) -> float:
    return int(np.count_nonzero(mask & within)) / max(1, int(np.count_nonzero(within)))
