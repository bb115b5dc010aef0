"""Hands, sticks, lids and chips, each drawn once and then laid over frames."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import cos, sin

import cv2
import numpy as np

from engine.dice.render import surfaces
from engine.dice.render.hand import draw_hand
from engine.dice.render.texture import Colour, paint, relight, tinted
from engine.types import Picture, Point


@dataclass(frozen=True, eq=False)
class Prop:
    colour: Picture
    clear: Picture
    """How much of what lies beneath shows through, out of 255."""
    grip: tuple[int, int]

    def lay_over(self, frame: Picture, place: Point) -> None:
        left, top = round(place[0]) - self.grip[0], round(place[1]) - self.grip[1]
        under = frame[max(0, top) : max(0, top + len(self.colour)), max(0, left) : max(0, left + self.colour.shape[1])]
        if under.size:
            part = np.s_[max(0, -top) :, max(0, -left) :]
            clear, colour = (layer[part][: len(under), : under.shape[1]] for layer in (self.clear, self.colour))
            under[:] = cv2.add(cv2.multiply(under, clear, scale=1 / 255), colour)


def _cut_out(draw: Callable[[Picture, int], object], reach: float) -> Prop:
    """Whatever `draw` puts within `reach` of the middle, told from its shadow by drawing on black and on white."""
    middle = round(reach)
    black, white = (np.full((2 * middle, 2 * middle, 3), level, np.uint8) for level in (0, 255))
    draw(black, middle)
    draw(white, middle)
    clear = np.asarray(cv2.subtract(white, black), np.uint8)
    left, top, width, height = cv2.boundingRect(255 - clear[..., 0])
    window = np.s_[top : top + height, left : left + width]
    return Prop(black[window].copy(), clear[window].copy(), (middle - left, middle - top))


@lru_cache(maxsize=16)
def hand(size: float, heading: float, skin: Colour, reach: float) -> Prop:
    """Gripped by the middle of its palm."""
    return _cut_out(lambda canvas, middle: draw_hand(canvas, middle, middle, size, heading=heading, skin=skin), reach)


@lru_cache(maxsize=4)
def stick(die_size: float, heading: float, reach: float) -> Prop:
    """A rattan stick, gripped by the inside of its hook, which pulls against `heading`."""

    def draw(canvas: Picture, middle: int) -> None:
        bends = np.array([(-reach / die_size, 1.5), (0, 1.5), (0.6, 1.2), (0.85, 0.5), (0.85, -1.3)]) * die_size
        line = np.rint(bends @ [[cos(heading), sin(heading)], [-sin(heading), cos(heading)]] + middle).astype(np.int32)
        for offset, colour in ((3, (20, 28, 34)), (0, (96, 160, 205))):
            cv2.polylines(canvas, [line + offset], False, colour, max(2, round(die_size / 4.5)), cv2.LINE_AA)

    return _cut_out(draw, reach)


@lru_cache(maxsize=8)
def disc(radius: float, colour: Colour) -> Prop:
    """A lid or a chip."""

    def draw(canvas: Picture, middle: int) -> None:
        away = surfaces.radius_from(len(canvas), len(canvas), middle, middle) / radius
        relight(canvas, np.clip(0.5 + (away - 1) * 5, 0.5, 1))
        shade = 1 - 0.35 * away**2 + 0.3 * np.exp(-(((away - 0.82) * 14) ** 2))
        paint(canvas, tinted(shade, colour), np.clip((1 - away) * radius, 0, 1))

    return _cut_out(draw, 1.12 * radius)


@lru_cache(maxsize=4)
def shadow(radius: float) -> Prop:
    """Of someone leaning over the table."""

    def draw(canvas: Picture, middle: int) -> None:
        away = surfaces.radius_from(len(canvas), len(canvas), middle, middle) / radius
        relight(canvas, np.clip(0.55 + (away - 0.75) * 1.8, 0.55, 1))

    return _cut_out(draw, radius)
