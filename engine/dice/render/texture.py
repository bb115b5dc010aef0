"""Noise and colour, from which every surface is made."""

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.types import Picture

Colour = tuple[float, float, float]
"""Blue, green and red, 0 to 255."""

Field = NDArray[np.float32]


def speckle(rng: np.random.Generator, width: int, height: int, size: float, stretch: float = 1) -> Field:
    """Smooth noise of about unit spread, with features `size` pixels tall and `stretch` times as wide."""
    shape = (int(height / max(size, 1)) + 2, int(width / max(size * stretch, 1)) + 2)
    coarse = rng.standard_normal(shape, np.float32)
    return np.asarray(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC), np.float32)


def clouds(rng: np.random.Generator, width: int, height: int, size: float, stretch: float = 1) -> Field:
    """Speckle with finer speckle on it."""
    field = speckle(rng, width, height, size, stretch)
    field += 0.5 * speckle(rng, width, height, size / 2.5, stretch)
    return field


def any_colour(rng: np.random.Generator, saturation: float | None = None, value: float | None = None) -> Colour:
    saturation = rng.uniform(0, 1) if saturation is None else saturation
    value = rng.uniform(0.08, 1) if value is None else value
    hsv = np.array([[[rng.uniform(0, 360), saturation, value]]], np.float32)
    blue, green, red = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist()
    return blue * 255, green * 255, red * 255


def scaled(colour: Colour, gain: float) -> Colour:
    blue, green, red = (min(255, channel * gain) for channel in colour)
    return blue, green, red


def brightness(colour: Colour) -> float:
    return 0.114 * colour[0] + 0.587 * colour[1] + 0.299 * colour[2]


def tinted(shade: Field, colour: Colour) -> Picture:
    """A colour under a field of gains."""
    return np.asarray(cv2.merge([cv2.convertScaleAbs(shade, alpha=channel) for channel in colour]), np.uint8)


def relight(picture: Picture, gain: NDArray[np.floating]) -> None:
    """Multiply in place by a field of gains."""
    picture[:] = cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)


def paint(picture: Picture, paintwork: Picture, cover: Field) -> None:
    """Lay one picture over another in place, as far as `cover` says."""
    picture[:] = cv2.blendLinear(paintwork, picture, cover, 1 - cover)
