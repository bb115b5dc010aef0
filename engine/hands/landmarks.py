"""Finding the 21 joints of a hand in a colour picture."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from engine.hands import weights
from engine.hands.blaze import Detector, Model, Square, turn_of
from engine.hands.types import Floats, Gesture
from engine.types import Picture

HINT, PRESENT, BEYOND_DOUBT, PLAIN = 0.1, 0.75, 0.9, 0.95
LIKELY_PALM = 0.5
FAINT_PALM = 0.2
SMALLEST_PART = 192
"""The detector's own side: a smaller part would show it nothing new."""

_PALM_AND_FIRST_JOINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]


@dataclass(frozen=True, eq=False)
class Skeleton:
    presence: float
    points: Floats
    """21 x 3, in pixels; the third is depth from the wrist."""
    world: Floats
    """21 x 3: the model's second estimate, in metres and free of perspective."""


Namer = Callable[[Skeleton], tuple[Gesture, float]]
"""Gives the gesture, and the chance of the likeliest shape."""


class Landmarker:
    def __init__(self, folder: Path) -> None:
        self._palms = Detector(Model(weights.load(folder, weights.PALMS)), [(24, 2), (12, 6)])
        self._joints = Model(weights.load(folder, weights.HAND_LANDMARKS))

    def palms(self, picture: Picture, view: Square, least: float = LIKELY_PALM, border: int = 0) -> list[Square]:
        """Where a hand may be within `view`, likeliest first."""
        squares = []
        for palm in self._palms.detect(picture, view, least, border):
            turn = turn_of(palm.points[0], palm.points[2])
            x, y = Square(palm.centre[0], palm.centre[1], palm.side, turn).place(np.array([0.5, 0.0]))
            squares.append(Square(x, y, 2.6 * palm.side, turn))
        return squares

    def skeleton(self, picture: Picture, square: Square) -> Skeleton:
        points, presence, _, world = self._joints.run(square.cut(picture, self._joints.pixels, cv2.BORDER_REPLICATE))
        points = points.reshape(21, 3) / self._joints.pixels
        placed = np.column_stack([square.place(points[:, :2]), points[:, 2] * square.side])
        return Skeleton(float(presence[0]), placed, world.reshape(21, 3))

    def second_look(self, picture: Picture, points: Floats) -> Skeleton:
        """Wider and turned. A hand that was imagined, or misread, seldom comes out the same."""
        square = square_of(points)
        return self.skeleton(picture, replace(square, side=1.2 * square.side, turn=square.turn + 0.3))

    def search(self, picture: Picture, name: Namer = lambda _: ("none", 0.0)) -> Skeleton | None:
        """The clearest hand of a still. One that is not plain counts only if a second look agrees."""

        def is_plain(skeleton: Skeleton) -> bool:
            return skeleton.presence > PLAIN and name(skeleton)[1] > PLAIN

        best, firmest = None, PRESENT
        for seen, square in self._guesses(picture):
            found = self.skeleton(seen, square)
            if found.presence > HINT and not is_plain(found):
                # The model is at its best on a square cut by its own landmarks.
                found = self.skeleton(seen, square_of(found.points))
            if is_plain(found):
                return found
            if found.presence > firmest:
                again = self.second_look(seen, found.points)
                if again.presence > firmest and name(again)[0] == name(found)[0]:
                    best, firmest = found, min(found.presence, again.presence)
            if firmest > BEYOND_DOUBT:
                break
        return best

    def _guesses(self, picture: Picture) -> Iterator[tuple[Picture, Square]]:
        for square in self.palms(picture, Square.around(picture), FAINT_PALM)[:2]:
            yield picture, square
        # The detector misses hands that fill the picture, and dim or tinted ones.
        even = evened(picture)
        for margin, turn in ((1.8, 0.0), (1.3, math.pi / 4)):
            for square in self.palms(even, Square.around(even, margin, turn), FAINT_PALM, cv2.BORDER_REPLICATE)[:2]:
                yield even, square
        for quarter in range(4):
            yield even, Square.around(even, 1.15, quarter * math.pi / 2)
        # And small ones. These come last, since part of a large hand can pass for a small one.
        for part in _parts(picture):
            for square in self.palms(picture, part, FAINT_PALM, cv2.BORDER_REPLICATE)[:2]:
                yield picture, square


def _parts(picture: Picture) -> list[Square]:
    """Overlapping squares of half the picture's length."""
    side = max(picture.shape[:2]) / 2
    ys, xs = (np.linspace(side / 2, length - side / 2, round(1.5 * length / side)) for length in picture.shape[:2])
    return [Square(x, y, side) for y in ys for x in xs if side >= SMALLEST_PART]


def evened(picture: Picture) -> Picture:
    """Brought to a middling brightness, with most of any colour cast taken out."""
    means = np.clip(np.array(cv2.mean(picture)[:3]) / 255, 0.02, 0.98)
    wanted = 0.5 * (means / means.mean()) ** 0.35
    curves = 255 * np.linspace(0, 1, 256)[:, None, None] ** (np.log(wanted) / np.log(means))
    return np.asarray(cv2.LUT(picture, curves.astype(np.uint8)), np.uint8)


def square_of(points: Floats) -> Square:
    """Where to look for the hand next. It goes by the palm, so that a fist has room to open."""
    points = points[:, :2]
    turn = turn_of(points[0], (points[5] + 2 * points[9] + points[13]) / 4)
    axes = Square(0, 0, 1, turn).axes
    upright = points[_PALM_AND_FIRST_JOINTS] @ axes.T
    low, high = upright.min(axis=0), upright.max(axis=0)
    x, y = ((low + high) / 2 - (0, 0.1 * (high - low)[1])) @ axes
    return Square(x, y, 2 * float((high - low).max()), turn)
