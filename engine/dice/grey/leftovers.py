"""A witness that needs no threshold: does anything in the picture look like a pip that the reading left out?"""

from collections.abc import Sequence
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.dice.grey.segment import Grey
from engine.dice.types import Die
from engine.types import Region

_PIP_PIXELS = 5.0
# Rings round a die's centre, in sides, and the most that an unread spot there may be, as a share of a read pip.
# The rim holds the die's own corners, and the surrounds its side faces and shadow.
_FACE, _MOST_ON_FACE = 0.47, 0.5
_RIM, _MOST_ON_RIM = 0.8, 0.7
_SURROUNDS, _MOST_IN_SURROUNDS = 1.15, 0.8
_MOST_AWAY = 0.25


def leftover(grey: Grey, dice: Sequence[Die], diameter: float, region: Region | None) -> str | None:
    """Why the dice, whose pips are about `diameter` wide, may not be the whole story."""
    scale = min(1.0, _PIP_PIXELS / diameter)
    strength = _spottiness(grey, scale, diameter * scale)

    def pixel(x: float, y: float) -> tuple[int, int]:
        height, width = strength.shape
        return min(int((x + 0.5) * scale), width - 1), min(int((y + 0.5) * scale), height - 1)

    def within(die: Die, sides: float) -> NDArray[Any]:
        disc = np.zeros(strength.shape, np.uint8)
        return cv2.circle(disc, pixel(die.x, die.y), round(sides * die.size * scale), 1, cv2.FILLED)

    read = [median(float(strength[pixel(*pip)[::-1]]) for pip in die.pips) or 1e-6 for die in dice]
    for pip in (pip for die in dice for pip in die.pips):
        cv2.circle(strength, pixel(*pip), round(0.6 * diameter * scale), 0, cv2.FILLED)
    rims = sum(within(die, _RIM) for die in dice)
    for die, usual in zip(dice, read, strict=True):
        # Where three rims meet is the gap between touching dice.
        face, rim = strength[within(die, _FACE) > 0], strength[(within(die, _RIM) > 0) & (rims < 3)]
        if (face / usual > _MOST_ON_FACE).any() or (rim / usual > _MOST_ON_RIM).any():
            return "a die has a mark that may be another pip"

    limit = np.where(sum(within(die, _SURROUNDS) for die in dice), _MOST_IN_SURROUNDS, _MOST_AWAY)
    strays = (np.abs(strength) > limit * median(map(abs, read))) & (rims == 0)
    if region is not None:
        corners = (np.array(region) * strength.shape[::-1]).round().astype(np.int32)
        strays &= cv2.fillPoly(np.zeros(strength.shape, np.uint8), [corners], 1) > 0
    return "something else on the table may be another die" if strays.any() else None


def _spottiness(grey: Grey, scale: float, diameter: float) -> NDArray[Any]:
    """The root of the Hessian's determinant: high on spots and corners, not on edges; negative for light spots."""
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
    smooth = cv2.GaussianBlur(small, (0, 0), 0.28 * diameter)
    xx, yy, xy = (cv2.Sobel(smooth, -1, dx, dy) for dx, dy in ((2, 0), (0, 2), (1, 1)))
    spottiness: NDArray[Any] = np.copysign(np.sqrt(np.maximum(xx * yy - xy * xy, 0)), xx + yy)
    return spottiness
