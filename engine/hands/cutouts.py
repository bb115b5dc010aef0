"""The audit image: the hand alone. What lies around it and between its fingers, such as a face, is masked."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.hands.blaze import Square
from engine.hands.blobs import HAND_DEPTH_MM
from engine.hands.types import BONES, Depth, Floats, Hand
from engine.types import Picture

SIDE = 256
BACKDROP = (46, 40, 36)
FINGER_PALMS = 0.17
"""A little under a finger's width, so that the mask errs inwards."""

_PALM = [0, 1, 2, 5, 9, 13, 17]


def cutout(hand: Hand, picture: Picture | None, depth: Depth | None = None) -> Picture:
    """A hand seen in depth alone is drawn from its depth, with none of the picture."""
    points = hand.outline if hand.landmarks is None else hand.landmarks
    assert points is not None
    low, high = points.min(axis=0), points.max(axis=0)
    x, y = (low + high) / 2
    square = Square(x, y, float((high - low).max()) + 0.6 * hand.size)
    scale = SIDE / square.side
    places = (points - (x, y)) * scale + SIDE / 2
    behind = None if depth is None else _behind(hand, square.cut(depth, SIDE))
    if hand.landmarks is not None and picture is not None:
        pixels, mask = square.cut(picture, SIDE), _covered(places, scale * hand.size)
    else:
        assert behind is not None
        pixels = cv2.cvtColor(np.clip(190 - behind, 70, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        mask = cv2.fillPoly(np.zeros((SIDE, SIDE), np.uint8), [np.rint(places).astype(np.int32)], 1) > 0
    if behind is not None:
        mask &= behind < HAND_DEPTH_MM
    return cast(Picture, np.where(mask[..., None], pixels, np.array(BACKDROP, np.uint8)))


def _behind(hand: Hand, depth: Depth) -> Floats:
    return depth.astype(np.float32) - (hand.distance_mm or 0) if hand.distance_mm else np.zeros(depth.shape)


def _covered(joints: Floats, palm: float) -> NDArray[np.bool]:
    mask = np.zeros((SIDE, SIDE), np.uint8)
    corners = np.rint(joints).astype(np.int32)
    hull = cv2.convexHull(corners[_PALM])
    cv2.fillConvexPoly(mask, hull, 1)
    cv2.polylines(mask, [hull, *(corners[list(bone)] for bone in BONES)], False, 1, max(1, round(FINGER_PALMS * palm)))
    return mask > 0
