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
    behind = np.zeros((SIDE, SIDE))
    if depth is not None and hand.distance_mm:
        behind = square.cut(np.where(depth > 0, depth, hand.distance_mm).astype(np.float32), SIDE) - hand.distance_mm
    if hand.landmarks is not None and picture is not None:
        pixels, mask = square.cut(picture, SIDE), _covered(places, scale * hand.size)
    else:
        pixels = cv2.cvtColor(np.clip(190 - behind, 70, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        mask = cv2.fillPoly(np.zeros((SIDE, SIDE), np.uint8), [np.rint(places).astype(np.int32)], 1) > 0
    mask &= behind < HAND_DEPTH_MM
    return cast(Picture, np.where(mask[..., None], pixels, np.array(BACKDROP, np.uint8)))


def _covered(joints: Floats, palm: float) -> NDArray[np.bool]:
    mask = np.zeros((SIDE, SIDE), np.uint8)
    corners = np.rint(joints).astype(np.int32)
    hull = cv2.convexHull(corners[_PALM])
    cv2.fillConvexPoly(mask, hull, 1)
    cv2.polylines(mask, [hull, *(corners[list(bone)] for bone in BONES)], False, 1, max(1, round(FINGER_PALMS * palm)))
    return mask > 0
