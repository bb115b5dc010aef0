"""A hand that reaches over the table."""

from math import cos, pi, sin

import cv2
import numpy as np

from engine.dice.render.texture import Colour, Field, paint, relight, tinted
from engine.types import Picture

# Each limb runs from one place to another with a thickness, in palm widths: (along, across) twice, then thickness.
_LIMBS = (
    (-0.15, 0, 0.1, 0, 1),
    (-0.6, 0, -9, 0, 0.72),
    (0.4, -0.36, 1.15, -0.5, 0.22),
    (0.4, -0.12, 1.35, -0.17, 0.23),
    (0.4, 0.12, 1.28, 0.17, 0.22),
    (0.3, 0.36, 1.0, 0.52, 0.2),
    (-0.2, -0.35, 0.35, -0.88, 0.26),
)


def draw_hand(
    picture: Picture, x: float, y: float, size: float, *, heading: float = -pi / 2, skin: Colour = (135, 165, 220)
) -> Field:
    """Draw in place a palm `size` pixels wide whose fingers point along `heading`. Returns what it covers."""
    height, width = picture.shape[:2]
    shape = np.zeros((height // 2, width // 2), np.float32)

    def place(along: float, across: float) -> tuple[int, int]:
        dx, dy = along * cos(heading) - across * sin(heading), along * sin(heading) + across * cos(heading)
        return round((x + dx * size) / 2), round((y + dy * size) / 2)

    for a, b, c, d, thickness in _LIMBS:
        cv2.line(shape, place(a, b), place(c, d), 1, max(1, round(thickness * size / 2)))

    def softened(blur: float) -> Field:
        box = (int(blur) * 2 + 3,) * 2
        return np.asarray(cv2.resize(cv2.blur(shape, box), (width, height)), np.float32)

    relight(picture, 1 - 0.45 * softened(size / 8))
    cover = softened(0)
    paint(picture, tinted(0.45 + 0.55 * softened(size / 22), skin), cover)
    return cover
