"""The close-up of a die that the face network is shown, in training and in use alike."""

import cv2
import numpy as np

from engine.types import Picture

SIDE = 40
SPAN = 2.2
"""A close-up's width in top faces: room for the side faces, the shadow and whatever the die leans on."""


def close_up(picture: Picture, x: float, y: float, size: float) -> Picture:
    step = SPAN * size / SIDE
    # Sampling finer and averaging keeps a large die's texture from turning into false pips.
    fine = 1 if step < 1.3 else 2 if step < 3.5 else 4
    pitch, half = step / fine, (SIDE * fine - 1) / 2
    to_picture = np.array([[pitch, 0, x - pitch * half], [0, pitch, y - pitch * half]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, to_picture, (SIDE * fine,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(crop if fine == 1 else cv2.resize(crop, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)
