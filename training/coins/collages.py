"""Real coins laid on drawn surfaces, since the photographs show few patterned ones and no crowded tray."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from engine import pictures
from engine.coins import relief, render
from engine.coins.ellipses import Array
from engine.coins.types import US_COINS, Outline
from engine.types import Picture

SURFACES = ("plain", "checks", "stripes", "grid", "blotches", "gravel", "print", "weave")
DIAMETERS_MM = {design.name: design.diameter_mm for design in US_COINS}


def surface(kind: str, width: int, height: int, rng: np.random.Generator) -> Picture:
    y, x = np.mgrid[:height, :width].astype(np.float32)
    turn, pitch = rng.uniform(0, np.pi), rng.uniform(14, 110)
    u, v = ((x * float(np.cos(a)) + y * float(np.sin(a))) / pitch for a in (turn, turn + np.pi / 2))

    def noise(size: float) -> Array:
        coarse = rng.standard_normal((int(height / size) + 2, int(width / size) + 2), np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)

    patterns: dict[str, Callable[[], Array]] = {
        "plain": lambda: 0.5 + 0.05 * noise(200),
        "checks": lambda: (np.floor(u) + np.floor(v)) % 2,
        "stripes": lambda: 0.5 + np.sin(6 * u + 2 * noise(150)) * rng.uniform(0.2, 1.5),
        "grid": lambda: (u % 1 < 3 / pitch) | (v % 1 < 3 / pitch),
        "blotches": lambda: 0.5 + noise(pitch / 2 + 10) * rng.uniform(0.3, 4),
        "gravel": lambda: 0.5 + 0.3 * noise(rng.uniform(2, 9)) + 0.2 * noise(30),
        "print": lambda: _print(width, height, rng),
        "weave": lambda: 0.5 + 0.5 * np.sin(18 * u) * np.sin(18 * v) + 0.1 * noise(3),
    }
    mix = cv2.GaussianBlur(np.asarray(patterns[kind](), np.float32).clip(0, 1), (3, 3), 0.8)
    first, second = (rng.uniform(25, 230) + rng.normal(0, 22, 3) for _ in range(2))
    shades = np.linspace(first, second, 256).clip(0, 255).astype(np.uint8)
    return np.asarray(shades[(255 * mix).astype(np.uint8)])


def lay(ground: Picture, faces: Sequence[Array], spots: Sequence[Outline], rng: np.random.Generator) -> Picture:
    """The faces at any rotation, as a camera's JPEG would show them."""
    picture, light = ground.copy(), rng.uniform(0, 2 * np.pi)
    for face, spot in zip(faces, spots, strict=True):
        render.paste(picture, face, relief.RADIUS, spot, rng.uniform(0, 2 * np.pi), light)
    grainy = cv2.addWeighted(picture, 1, rng.integers(0, 7, picture.shape, np.uint8), 1, -3)
    return pictures.decode(pictures.encode_jpeg(np.asarray(grainy, np.uint8), 88))


def tilted(spots: Sequence[Outline], degrees: float, height: int) -> list[Outline]:
    """The spots as a distant camera at this tilt sees them."""
    squash = float(np.cos(np.radians(degrees)))
    p = (1 - squash) / (1 + squash)
    return [Outline(s.x, height / 2 + (s.y - height / 2) * squash, s.radius * (1 + squash) / 2, p) for s in spots]


def _print(width: int, height: int, rng: np.random.Generator) -> Array:
    page, size = np.zeros((height, width), np.uint8), rng.uniform(0.5, 2.2)
    for line in range(0, height, int(38 * size)):
        words = "".join(rng.choice(list("abcdeghnopsu  ABDGRS0368"), 120))
        cv2.putText(page, words, (0, line), cv2.FONT_HERSHEY_SIMPLEX, size, 255, 2, cv2.LINE_AA)
    return page / 255
