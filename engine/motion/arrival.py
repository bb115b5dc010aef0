"""How a thing got to where it lies: followed backwards from there through the last glimpses."""

from collections.abc import Sequence
from enum import Enum, auto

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
LONGEST_STEP = 6
FASTEST = 60
"""Sizes a second."""
SHORTEST_FLIGHT_S = 0.19
LONGEST_FLIGHT_S = 1.2


class Way(Enum):
    THROWN = auto()
    """It travelled on its own and stopped untouched."""
    HANDLED = auto()
    """It was put, pushed or uncovered there."""
    SLID = auto()
    """The same, but its outline never changed, as a tumbling thing's does."""
    UNCLEAR = auto()
    """It was touched in flight, or hardly travelled."""
    APPEARED = auto()
    """It was not there, and in the next frame it was."""


class Tracer:
    """Traces things of about one size that lie still in the last glimpse.

    Whatever flew before the time `since` is already accounted for.
    """

    def __init__(self, history: Sequence[Glimpse], backdrop: Glimpse, size: float, since: float) -> None:
        self._history, self._backdrop, self._size, self._since = history, backdrop, size, since
        self._foregrounds: dict[int, Foreground] = {}
        self._flights: dict[int, Plane] = {}

    def way_to(self, spot: Spot) -> Way:
        arrived = self._first_in_place(spot)
        if arrived == 0:
            return Way.HANDLED  # It has lain there all along, under something.
        place, seen_at, farthest, areas = spot, self._history[arrived].at, 0.0, []
        touched = self._touches(arrived, spot)
        for index in () if touched else self._before(arrived):
            at, flying = self._history[index].at, self._flying(index)
            away = [place.distance(x, y) for x, y, _ in flying]
            if away and min(away) <= min(LONGEST_STEP, 1 + FASTEST * (seen_at - at)):
                x, y, area = flying[np.argmin(away)]
                place, seen_at, farthest = Spot(x, y, spot.size), at, max(farthest, spot.distance(x, y))
                areas.append(area)
            if touched := self._touches(index, place):
                break
            if farthest >= THROWN_FROM and _tumbled(areas):
                return Way.THROWN
        if farthest >= THROWN_FROM:
            return Way.THROWN if _tumbled(areas) or len(areas) < 4 else Way.SLID
        if not touched:
            return Way.UNCLEAR if areas else Way.APPEARED
        return Way.HANDLED if farthest < LET_GO_WITHIN and not self._anything_flew(arrived) else Way.UNCLEAR

    def _first_in_place(self, spot: Spot) -> int:
        """The first time, not the last: a hand may have passed over it since."""
        now = self._history[-1]
        matches = (index for index, glimpse in enumerate(self._history) if now.likeness(glimpse, spot) >= IN_PLACE)
        return next(matches, len(self._history) - 1)

    def _before(self, arrived: int) -> list[int]:
        start = max(self._since, self._history[arrived].at - LONGEST_FLIGHT_S)
        return [index for index in range(arrived - 1, 0, -1) if self._history[index].at > start]

    def _anything_flew(self, arrived: int) -> bool:
        """Whether things were in the air a moment before, as when a throw ends behind a dealer's arm."""
        flown = (self._history[i].at - self._history[i - 1].at for i in self._before(arrived) if len(self._flying(i)))
        return sum(flown) >= SHORTEST_FLIGHT_S

    def _over(self, index: int) -> Foreground:
        if index not in self._foregrounds:
            self._foregrounds[index] = foreground(self._history[index], self._backdrop, self._size)
        return self._foregrounds[index]

    def _touches(self, index: int, spot: Spot) -> bool:
        over = self._over(index)
        return bool(((over.reaching | over.bulky) & discs(self._backdrop.shape, [spot], TOUCH)).any())

    def _flying(self, index: int) -> Plane:
        """The x, y and area of each loose thing that moved in that frame with nothing pushing it."""
        if index not in self._flights:
            count, labels, boxes, centres = cv2.connectedComponentsWithStats(self._over(index).loose)
            moved = np.bincount(labels[self._history[index].changes(self._history[index - 1]) > 0], minlength=count)
            things = np.column_stack([centres, boxes[:, cv2.CC_STAT_AREA]])[1:]
            things = things[moved[1:] > 0.1 * things[:, 2]]
            self._flights[index] = things[[not self._touches(index, Spot(x, y, self._size)) for x, y, _ in things]]
        return self._flights[index]


def _tumbled(areas: Sequence[float]) -> bool:
    return max(areas) > 1.2 * min(areas)
