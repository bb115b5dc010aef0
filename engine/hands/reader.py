"""The one reader of hands, whatever the camera. Colour is read while there is light, and depth when there isn't."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from engine import pictures
from engine.hands import classifiers, weights
from engine.hands.blaze import Square
from engine.hands.bodies import BodyFinder
from engine.hands.depth import DepthReader
from engine.hands.landmarks import BEYOND_DOUBT, LIKELY_PALM, PRESENT, Landmarker, Skeleton, evened, square_of
from engine.hands.shapes import meaning
from engine.hands.types import Body, Depth, Floats, Gesture, Hand
from engine.types import Picture

DARK = 30
"""The mean grey level under which depth is read in place of colour."""
STILL_SIDE = 640

_PALM = [0, 5, 9, 13, 17]


class HandReader:
    def __init__(self, folder: Path, shapes: classifiers.Classifiers | None = None) -> None:
        if problem := weights.problem(folder):
            raise weights.WeightsError(problem)
        self._folder = folder
        self._shapes = shapes or classifiers.shipped()
        self._landmarker = Landmarker(folder)
        self._depth = DepthReader(self._shapes)
        self.version = self._shapes.version

    def read(self, picture: Picture | None, depth: Depth | None = None) -> Hand | None:
        """The hand of a still: the nearest where there is depth, else the clearest."""
        if picture is None or _is_dark(picture, depth):
            return None if depth is None else next(iter(self._depth.find(depth)), None)
        if depth is not None and (hands := self.find(picture, depth)):
            return min(hands, key=lambda hand: hand.distance_mm or math.inf)
        small = pictures.shrink(picture, STILL_SIDE)
        skeleton = self._landmarker.search(small, self._name)
        return self._hand(skeleton, depth, picture.shape[1] / small.shape[1]) if skeleton else None

    def find(
        self,
        picture: Picture | None,
        depth: Depth | None = None,
        *,
        glance: int = 0,
        near: Hand | None = None,
        known: Sequence[Hand] = (),
        most: int = 2,
    ) -> list[Hand]:
        """One quick look for hands other than those `known`. Count `glance` up: each looks in another way."""
        if picture is None or _is_dark(picture, depth):
            found = [] if depth is None else self._depth.find(depth)
            return [hand for hand in found if not _is_known(hand.centre, known)][:most]
        view = _view(picture, glance, near)
        seen = evened(picture) if glance % 2 else picture
        squares = self._landmarker.palms(seen, view, LIKELY_PALM - 0.2, cv2.BORDER_REPLICATE)
        hands: list[Hand] = []
        for square in [square for square in squares if not _is_known((square.x, square.y), known)][:most]:
            if (skeleton := self._landmarker.skeleton(seen, square)).presence > PRESENT:
                hand = self._hand(skeleton, depth)
                if not _is_known(hand.centre, [*known, *hands]):
                    hands.append(hand)
        return hands

    def follow(self, hand: Hand, picture: Picture | None, depth: Depth | None = None) -> Hand | None:
        """The same hand a frame later, at half the cost of finding it."""
        if picture is None or _is_dark(picture, depth):
            return None if depth is None else self._depth.follow(hand, depth)
        if hand.landmarks is None:
            return None
        skeleton = self._landmarker.skeleton(picture, square_of(hand.landmarks))
        return self._hand(skeleton, depth) if skeleton.presence > PRESENT else None

    def confirms(self, hand: Hand, picture: Picture | None) -> bool:
        """Whether a second look agrees. Each frame is cut by the one before, so a misreading can last through many."""
        if picture is None or hand.landmarks is None:
            return True
        again = self._landmarker.second_look(picture, hand.landmarks)
        return again.presence > BEYOND_DOUBT and self._name(again)[0] == hand.gesture

    def bodies(self, picture: Picture | None) -> list[Body]:
        return [] if picture is None else self._bodies.find(picture)

    @cached_property
    def _bodies(self) -> BodyFinder:
        return BodyFinder(self._folder)

    def _name(self, skeleton: Skeleton) -> tuple[Gesture, float]:
        chances = self._shapes.of_skeleton(skeleton.points, skeleton.world)
        return meaning(chances)[0], float(chances.max())

    def _hand(self, skeleton: Skeleton, depth: Depth | None, scale: float = 1.0) -> Hand:
        points = skeleton.points * scale
        x, y, _ = points.mean(axis=0)
        return Hand(
            *meaning(self._shapes.of_skeleton(points, skeleton.world)),
            centre=(float(x), float(y)),
            size=max(math.dist(points[0], points[9]), 1.4 * math.dist(points[5], points[17])),
            landmarks=points[:, :2],
            distance_mm=None if depth is None else _distance(points[_PALM, :2], depth),
        )


def _is_dark(picture: Picture, depth: Depth | None) -> bool:
    return depth is not None and picture[::16, ::16].mean() < DARK


def _is_known(place: tuple[float, float], known: Sequence[Hand]) -> bool:
    return any(math.dist(place, hand.centre) < 0.8 * hand.size for hand in known)


def _view(picture: Picture, glance: int, near: Hand | None) -> Square:
    """The detector sees 192 pixels a side, so hands that are far, or that fill the picture, need views of their own."""
    height, width = picture.shape[:2]
    whole = Square.around(picture)
    if glance % 2 == 0:
        return Square(*near.centre, 6 * near.size) if near and glance % 4 == 0 else whole
    parts = [Square(share * width, 0.45 * height, 0.55 * whole.side) for share in (0.5, 0.27, 0.73)]
    return [Square.around(picture, 1.6), *parts][glance // 2 % 4]


def _distance(palm: Floats, depth: Depth) -> float | None:
    """Sampled well inside the palm, since a sensor's colour and depth don't quite agree at an edge."""
    if depth.dtype != np.uint16:
        return None
    x, y = np.clip((palm + palm.mean(axis=0)) / 2, 0, np.subtract(depth.shape[::-1], 1)).astype(int).T
    known = depth[y, x][depth[y, x] > 0]
    return float(np.median(known)) if len(known) else None
