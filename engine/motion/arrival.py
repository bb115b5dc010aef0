"""How a thing got to where it lies: followed backwards from there through the last glimpses."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import cv2
import numpy as np

from engine.motion.backdrop import Foreground, foreground
from engine.motion.glimpse import Glimpse, Plane, Spot, discs

IN_PLACE = 0.8
"""The likeness of a thing to itself."""
# Distances are in the thing's own sizes.
THROWN_FROM = 2.0
LET_GO_WITHIN = 0.8
TOUCH = 1.0
FASTEST = 60
"""Sizes a second."""
LONGEST_FLIGHT_S = 1.2


class Way(Enum):
    THROWN = auto()
    """It travelled on its own and stopped untouched."""
    HANDLED = auto()
    """It was put, pushed or uncovered there."""
    UNCLEAR = auto()
    """It was touched in flight, or hardly travelled."""
    APPEARED = auto()
    """It was not there, and in the next frame it was."""


@dataclass(frozen=True)
class Arrival:
    way: Way
    at: float
    flight_s: float = 0


class Tracer:
    """Traces things of about one size that lie still in the last glimpse and are not in the backdrop."""

    def __init__(self, history: Sequence[Glimpse], backdrop: Glimpse, size: float) -> None:
        self._history = history
        self._over = cache(lambda index: foreground(history[index], backdrop, size))
        self._flying = cache(self._find_flying)

    def arrival(self, spot: Spot) -> Arrival:
        history = self._history
        arrived = self._first_in_place(spot)
        at = history[arrived].at
        x, y, farthest, left_at, touched = spot.x, spot.y, 0.0, at, False
        for index in range(arrived, -1, -1):
            if at - history[index].at > LONGEST_FLIGHT_S:
                break
            if _touches(self._over(index), Spot(x, y, spot.size)):
                touched = True
                break
            flying = self._flying(index)
            if index == arrived or not len(flying):
                continue
            away = np.hypot(*(flying - (x, y)).T) / spot.size
            if away.min() <= min(6, 1 + FASTEST * (left_at - history[index].at)):
                (x, y), left_at = flying[away.argmin()], history[index].at
                farthest = max(farthest, spot.distance(x, y))
        if farthest >= THROWN_FROM:
            return Arrival(Way.THROWN, at, at - left_at)
        if not touched:
            return Arrival(Way.UNCLEAR if left_at < at else Way.APPEARED, at)
        in_hand = farthest < LET_GO_WITHIN and not self._anything_flew(arrived)
        return Arrival(Way.HANDLED if in_hand else Way.UNCLEAR, at)

    def _first_in_place(self, spot: Spot) -> int:
        """The first time, not the last: a hand may have passed over it since."""
        now = self._history[-1]
        return next(
            (index for index, glimpse in enumerate(self._history) if now.likeness(glimpse, spot) >= IN_PLACE),
            len(self._history) - 1,
        )

    def _anything_flew(self, arrived: int) -> bool:
        """Whether things were in the air a moment before, as when a throw ends behind a dealer's arm."""
        start = self._history[arrived].at - LONGEST_FLIGHT_S
        recent = [index for index in range(1, arrived) if self._history[index].at >= start]
        return sum(self._history[i].at - self._history[i - 1].at for i in recent if len(self._flying(i))) >= 0.19

    def _find_flying(self, index: int) -> Plane:
        """The centres of the loose things that moved in that frame."""
        if index == 0:
            return np.empty((0, 2))
        count, labels, boxes, centres = cv2.connectedComponentsWithStats(self._over(index).loose)
        moved = np.bincount(labels[self._history[index].changes(self._history[index - 1]) > 0], minlength=count)
        return np.asarray(centres[1:][(moved > 0.1 * boxes[:, cv2.CC_STAT_AREA])[1:]])


def _touches(over: Foreground, spot: Spot) -> bool:
    near = discs((over.loose.shape[0], over.loose.shape[1]), [spot], TOUCH)
    return cv2.countNonZero((over.reaching | over.bulky) & near) > 0
