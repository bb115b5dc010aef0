"""Drawn things that are round and are not coins, of which the photographs hold few."""

from collections.abc import Iterator

import cv2
import numpy as np

from engine.coins import render
from engine.coins.ellipses import Array
from engine.coins.relief import CENTRED, RADIUS, SIDE
from engine.coins.types import Outline
from engine.types import Picture
from training.coins import collages

_SIDE, _RADIUS = 2 * SIDE, 2 * RADIUS
_Y, _X = (np.mgrid[:_SIDE, :_SIDE] - (_SIDE - 1) / 2).astype(np.float32) / _RADIUS


def clutter(count: int, rng: np.random.Generator) -> Iterator[Picture]:
    """Washers, rings, buttons, printed caps, beads, blanks and bare surface, each cropped as a face."""
    for _ in range(count):
        kind = rng.choice(["washer", "button", "cap", "bead", "blank", "nothing"], p=[0.2, 0.25, 0.2, 0.2, 0.07, 0.08])
        plain = kind != "nothing" and rng.random() < 0.6
        picture = collages.surface("plain" if plain else rng.choice(collages.SURFACES), SIDE, SIDE, rng)
        if kind != "nothing":
            painters = {"button": _button, "cap": _cap, "bead": _bead}
            face = painters.get(kind, _blank)(rng) * (1 + rng.normal(0, 0.12) * _X + 0.03 * _mottle(60, rng))[..., None]
            face = cv2.GaussianBlur(face.astype(np.float32), (0, 0), rng.uniform(0.5, 2))
            at = Outline(*(CENTRED[:3] + rng.normal(0, 1.2, 3)), *rng.normal(0, 0.02, 2))
            hole = rng.uniform(0.2, 0.92) if kind == "washer" else 0
            render.paste(picture, face, _RADIUS, at, rng.uniform(0, 7), rng.uniform(0, 7), hole)
        yield np.asarray((picture + rng.normal(0, rng.uniform(0.3, 2), (SIDE, SIDE, 1))).clip(0, 255), np.uint8)


def _colour(rng: np.random.Generator, vivid: float = 0.4) -> list[float]:
    return list((rng.uniform(40, 230) + rng.normal(0, 60 if rng.random() < vivid else 8, 3)).clip(0, 255))


def _mottle(cells: int, rng: np.random.Generator) -> Array:
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)


def _blank(rng: np.random.Generator, vivid: float = 0.4) -> Array:
    return np.full((_SIDE, _SIDE, 3), _colour(rng, vivid), np.uint8)


def _button(rng: np.random.Generator) -> Array:
    out = np.hypot(_X, _Y)
    groove = np.exp(-(((out - rng.uniform(0.5, 0.85)) / rng.uniform(0.03, 0.12)) ** 2))
    shade = 1 + groove * (rng.normal(-0.1, 0.2) + rng.uniform(0, 0.4) * _X)
    apart, size, dark, holes = *rng.uniform((0.15, 0.07, 0.05), (0.32, 0.14, 0.6)), rng.choice([2, 4])
    for turn in np.arange(holes) * 2 * np.pi / holes:
        shade[np.hypot(_X - apart * np.cos(turn), _Y - apart * np.sin(turn)) < size] = dark
    return np.asarray(_blank(rng) * shade[..., None])


def _cap(rng: np.random.Generator) -> Array:
    face = _blank(rng, 0.8)
    for _ in range(rng.integers(0, 3)):
        cv2.circle(face, (SIDE, SIDE), int(rng.uniform(0.4, 0.9) * _RADIUS), _colour(rng), int(rng.choice([-1, 3, 8])))
    ink = _colour(rng)
    for _ in range(rng.integers(1, 4)):
        letters = int(rng.integers(1, 8))
        word, place = "".join(rng.choice(list("ABEGKMORST158"), letters)), rng.integers((35, 80), (70, 135))
        cv2.putText(face, word, place.tolist(), cv2.FONT_HERSHEY_DUPLEX, min(3, 5 / letters), ink, 2, cv2.LINE_AA)
    return face


def _bead(rng: np.random.Generator) -> Array:
    shade = 1 - rng.uniform(0, 0.5) * np.hypot(_X, _Y) ** 3 + rng.uniform(0, 0.15) * _mottle(5, rng)
    for _ in range(rng.integers(1, 4)):
        (x, y), (wide, high) = rng.uniform(-0.6, 0.6, 2), rng.uniform(0.06, 0.5, 2)
        shade += rng.uniform(-0.6, 0.9) * np.exp(-((((_X - x) / wide) ** 2 + ((_Y - y) / high) ** 2) ** 3))
    return np.asarray(_blank(rng) * shade[..., None])
