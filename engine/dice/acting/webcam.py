"""A poor camera under poor light."""

import cv2
import numpy as np

from engine.dice.render.sensor import add_noise
from engine.types import Picture

NOISE = 6
FLICKER = 0.08
EXPOSURE_LAG_S = 0.4
QUALITY = 70


class Webcam:
    """Its exposure chases the picture's mean, mains flicker bands it, and it is noisy and compressed."""

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._aim: float | None = None
        self._gain, self._at = 1.0, 0.0

    def film(self, picture: Picture, at: float) -> Picture:
        mean = 1 + sum(cv2.mean(picture))
        self._aim = self._aim or mean
        self._gain += (min(4, self._aim / mean) - self._gain) * min(1, (at - self._at) / EXPOSURE_LAG_S)
        self._at = at
        bands = 1 + FLICKER * np.sin(np.linspace(0, 6 * np.pi, len(picture)) + self._rng.uniform(0, 2 * np.pi))
        gains = np.repeat(np.rint(128 * bands).astype(np.uint8), picture[0].size).reshape(picture.shape)
        lit = np.asarray(cv2.multiply(picture, gains, scale=self._gain / 128), np.uint8)
        jpeg = cv2.imencode(".jpg", add_noise(lit, NOISE, self._rng), (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[1]
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
