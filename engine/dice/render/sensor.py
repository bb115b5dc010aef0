"""What a lens and a sensor do to a picture."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.types import Picture

_SLACK = 4096


@cache
def _noise(length: int) -> NDArray[np.int8]:
    return (np.random.default_rng(0).standard_normal(length + _SLACK, np.float32) * 24).clip(-127, 127).astype(np.int8)


def add_noise(picture: Picture, spread: float, rng: np.random.Generator) -> Picture:
    """Slides along one stored run of noise, since drawing a new one costs more than the rest of a frame."""
    start = int(rng.integers(_SLACK))
    noise = _noise(1 << picture.size.bit_length())[start : start + picture.size].reshape(picture.shape)
    return np.asarray(cv2.addWeighted(picture, 1, noise, spread / 24, 0, dtype=cv2.CV_8U), np.uint8)
