"""Drawn stand-ins for US coins, for samples and tests.

Each is engraved with strokes that run as the edges of one of the shipped model's templates do. The reader therefore
knows them in advance: they show how it works, and say nothing of its accuracy.
"""

from functools import cache

import cv2
import numpy as np

from engine.coins import render
from engine.coins.ellipses import Array
from engine.coins.model import SIDES, CoinModel
from engine.coins.relief import CHANNELS, RAYS, RINGS
from engine.coins.types import NAMES, US_COINS, Outline, Side
from engine.types import Picture

_SIDE, _RADIUS = 164, 80
_COPPER, _SILVER = (84, 118, 176), (170, 172, 174)
RED = (36, 30, 170)
_DIRECTIONS = 8


def tray(rng: np.random.Generator, count: int = 8, width: int = 960, height: int = 720) -> tuple[Picture, list[str]]:
    """Coins at any rotation and either side up, and their names."""
    designs = [US_COINS[number] for number in rng.integers(len(US_COINS), size=count)]
    zoom = min(2.4, np.sqrt(width * height / count) / 80)
    picture = render.Tray(width, height).draw([], rng)
    spots = render.free_spots([zoom * design.diameter_mm for design in designs], width, height, rng)
    for design, spot in zip(designs, spots, strict=True):
        side: Side = "heads" if rng.random() < 0.5 else "tails"
        lay(picture, design.name, side, spot, rng.uniform(0, 2 * np.pi))
    return picture, [design.name for design in designs]


def upright_tail(name: str, rng: np.random.Generator) -> Picture:
    """As the paper photographed them: alone on red, and turned only a little."""
    picture = np.full((240, 320, 3), RED, np.uint8)
    (spot,) = render.free_spots([3.6 * US_COINS[NAMES.index(name)].diameter_mm], 320, 240, rng)
    lay(picture, name, "tails", spot, rng.normal(0, 0.04))
    return picture


def lay(picture: Picture, name: str, side: Side, at: Outline, turn: float) -> None:
    render.paste(picture, _face(name, side), _RADIUS, at, turn, render.Tray.light)


@cache
def _face(name: str, side: Side) -> Array:
    model = CoinModel.shipped()
    own = (model.templates.designs == NAMES.index(name)) & (model.templates.sides == SIDES.index(side))
    waves = model.templates.patterns[own.argmax()].reshape(-1, CHANNELS, RINGS)
    rings = np.fft.irfft(waves, RAYS, axis=0).transpose(2, 0, 1)
    y, x = (np.mgrid[:_SIDE, :_SIDE].astype(np.float32) - (_SIDE - 1) / 2) / _RADIUS
    out, angle = np.hypot(x, y), np.arctan2(y, x)
    places = angle * np.float32(RAYS / (2 * np.pi)), ((out - 0.1) / 0.81 * (RINGS - 1)).clip(0, RINGS - 1)
    field = cv2.remap(rings / rings.std(), *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    along, aslant, edge = np.moveaxis(field, -1, 0)
    height = np.zeros_like(out)
    for turn in np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS:
        strength = along * np.cos(2 * (turn - angle)) + aslant * np.sin(2 * (turn - angle)) + edge - 0.7
        height += strength.clip(0, 3) * np.sin(55 * (x * np.cos(turn) + y * np.sin(turn)) + 9 * turn)
    shade = 0.9 + 0.2 * np.tanh(height / 3) * (out < 0.92) + 0.15 * (out > 0.94)
    return np.asarray(shade[..., None] * (_COPPER if name == "penny" else _SILVER), np.float32)
