"""The close-ups of a die that the networks are shown, in training and in use alike."""

from math import atan2, cos, hypot, sin

import cv2
import numpy as np

from engine.types import Picture, Point

SIDE = 40
SPAN = 2.2
"""A close-up's width in top faces: room for the side faces, the shadow and whatever the die leans on."""
FOOTING_SIDE = 48
_FOOTING_SPAN = 3.1


def close_up(picture: Picture, x: float, y: float, size: float) -> Picture:
    return _sample(picture, (x, y), SPAN * size, 0, SIDE)


def footing(picture: Picture, x: float, y: float, size: float, rise: Point) -> Picture:
    """A die and the place of another beneath it, turned so that up is always the same way."""
    side = true_side(size, rise)
    middle = (x - 0.9 * side * rise[0], y - 0.9 * side * rise[1])
    return _sample(picture, middle, _FOOTING_SPAN * side, atan2(rise[0], -rise[1]), FOOTING_SIDE)


def true_side(size: float, rise: Point) -> float:
    """A die's side in pixels, had its top face not been foreshortened."""
    return float(size / max(1 - hypot(*rise) ** 2, 0.3) ** 0.25)


def _sample(picture: Picture, middle: Point, width: float, turn: float, side: int) -> Picture:
    step = width / side
    # Sampling finer and averaging keeps a large die's texture from turning into false pips.
    fine = 1 if step < 1.3 else 2 if step < 3.5 else 4
    along, across, half = cos(turn) * step / fine, sin(turn) * step / fine, (side * fine - 1) / 2
    to_picture = np.array(
        [[along, -across, middle[0] - (along - across) * half], [across, along, middle[1] - (along + across) * half]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, to_picture, (side * fine,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(crop if fine == 1 else cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA), np.uint8)
