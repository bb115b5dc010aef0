"""What tables are made of."""

import cv2
import numpy as np

from engine.dice.render.texture import Colour, Field, clouds, speckle, tinted
from engine.types import Picture


def felt(rng: np.random.Generator, width: int, height: int, colour: Colour, nap: float = 0.025) -> Picture:
    return tinted(1 + nap * speckle(rng, width, height, 1.5) + nap / 2 * clouds(rng, width, height, 90), colour)


def wood(rng: np.random.Generator, width: int, height: int, colour: Colour, grain: float = 0.08) -> Picture:
    rings = np.sin(speckle(rng, width, height, rng.uniform(40, 120), 7) * float(rng.uniform(3, 12)))
    return tinted(1 + grain * (0.6 * rings + speckle(rng, width, height, rng.uniform(1.5, 4), 14)), colour)


def radius_from(width: int, height: int, x: float, y: float) -> Field:
    """Each pixel's distance from a point."""
    across, down = np.arange(width, dtype=np.float32) - float(x), np.arange(height, dtype=np.float32) - float(y)
    return np.asarray(np.sqrt(across**2 + down[:, None] ** 2))


def vignette(width: int, height: int, strength: float) -> Field:
    away = radius_from(width, height, width / 2, height / 2)
    return np.asarray(1 - strength * (away / away.max()) ** 2)


def write(picture: Picture, text: str, x: float, y: float, size: float, colour: Colour, bold: int = 2) -> None:
    """Letters about `size` pixels tall, centred on a point."""
    font, scale = cv2.FONT_HERSHEY_TRIPLEX, size / 22
    (wide, tall), _ = cv2.getTextSize(text, font, scale, bold)
    cv2.putText(picture, text, (round(x - wide / 2), round(y + tall / 2)), font, scale, colour, bold, cv2.LINE_AA)
