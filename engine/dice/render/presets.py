"""Ready-made rigs."""

from dataclasses import replace
from typing import Literal

import cv2
import numpy as np

from engine.dice.render import surfaces
from engine.dice.render.camera import Camera
from engine.dice.render.cube import Light
from engine.dice.render.rig import Rig
from engine.dice.render.style import ASIAN, CASINO, WHITE
from engine.dice.render.texture import Colour, paint, relight, tinted
from engine.types import Picture


def controlled(
    seed: int = 0,
    *,
    width: int = 640,
    height: int = 480,
    die_size: float = 40,
    contrast: float = 1,
    surface: Literal["felt", "bowl"] = "felt",
) -> Rig:
    """The paper's rig: white dice under an overhead camera. A higher camera is a smaller `die_size`.

    `contrast` scales how far the table and the pips are from the dice's grey.
    """

    def faded(colour: Colour) -> Colour:
        blue, green, red = (205 - 50 * (1 - contrast) + (channel - 205) * contrast for channel in colour)
        return blue, green, red

    rng = np.random.default_rng(seed)
    backdrop = surfaces.felt(rng, width, height, faded((58, 78, 48)), nap=0.02 * contrast)
    reach = (0.38, 0.36)
    if surface == "bowl":
        away = surfaces.radius_from(width, height, width / 2, height / 2) / (0.49 * min(width, height))
        relight(backdrop, 1 - 0.5 * contrast * np.clip((away - 0.88) * 8, 0, 1))
        reach = (0.34 * min(width, height) / width, 0.34 * min(width, height) / height)
    style = replace(
        WHITE, body=faded((236, 238, 238)), pip=faded((24, 24, 24)), gloss=0, glint=0, corner=1.64, bevel=0.1
    )
    camera = Camera(width, height, die_size, distance=4000 / die_size)
    return Rig(camera, backdrop, Light(slant=0.15, ambient=0.7, shadow=0.3 * contrast), (style,), reach)


def felt(seed: int = 0, *, width: int = 640, height: int = 480) -> Rig:
    """White dice on green felt."""
    backdrop = surfaces.felt(np.random.default_rng(seed), width, height, (62, 112, 26))
    relight(backdrop, surfaces.vignette(width, height, 0.45))
    return Rig(Camera(width, height, height / 10, distance=34, tilt=0.16), backdrop)


def craps(seed: int = 0, *, width: int = 640, height: int = 480) -> Rig:
    """Red casino dice on a printed layout."""
    backdrop = surfaces.felt(np.random.default_rng(seed), width, height, (112, 84, 18))
    print_craps_layout(backdrop, (190, 205, 205), (80, 185, 220), bold=1)
    relight(backdrop, surfaces.vignette(width, height, 0.4))
    return Rig(Camera(width, height, height / 10, distance=30, tilt=0.22), backdrop, styles=(CASINO,))


def print_craps_layout(cloth: Picture, ink: Colour, accent: Colour, bold: int = 2) -> None:
    height, width = cloth.shape[:2]

    def rule(left: float, top: float, right: float, bottom: float) -> None:
        corners = (round(left * width), round(top * height)), (round(right * width), round(bottom * height))
        cv2.rectangle(cloth, *corners, ink, max(1, height // 240), cv2.LINE_AA)

    for index, number in enumerate(("4", "5", "SIX", "8", "NINE", "10")):
        rule(0.05 + index * 0.15, 0.05, 0.2 + index * 0.15, 0.24)
        surfaces.write(cloth, number, (0.125 + index * 0.15) * width, 0.145 * height, height / 21, accent, bold)
    bands = (("COME", 0.24, 0.52, 9), ("FIELD  2 3 4 9 10 11 12", 0.52, 0.74, 19), ("PASS LINE", 0.74, 0.94, 12))
    for text, top, bottom, smallness in bands:
        rule(0.05, top, 0.95, bottom)
        colour = accent if "FIELD" in text else ink
        surfaces.write(cloth, text, width / 2, (top + bottom) / 2 * height, height / smallness, colour, bold)


def sic_bo(seed: int = 0, *, width: int = 640, height: int = 480) -> Rig:
    """Asian dice in a brass-rimmed bowl."""
    rng = np.random.default_rng(seed)
    backdrop = surfaces.wood(rng, width, height, (26, 38, 66))
    radius = 0.48 * min(width, height)
    away = surfaces.radius_from(width, height, width / 2, height / 2) / radius
    relight(backdrop, np.clip(0.4 + (away - 1) * 6, 0.4, 1))
    sheen = 0.25 * np.linspace(1, -1, width, dtype=np.float32)
    brass = tinted(0.7 + sheen + 0.35 * np.cos((away - 0.955) * 55), (70, 160, 205))
    paint(backdrop, brass, np.clip((1 - away) * radius, 0, 1))
    floor = surfaces.felt(rng, width, height, (40, 30, 128))
    relight(floor, 1 - 0.6 * np.clip((away - 0.62) / 0.29, 0, 1) ** 3)
    paint(backdrop, floor, np.clip((0.91 - away) * radius, 0, 1))
    reach = (0.64 * radius / width, 0.64 * radius / height)
    return Rig(Camera(width, height, height / 9.5, distance=22), backdrop, styles=(ASIAN,), reach=reach)
