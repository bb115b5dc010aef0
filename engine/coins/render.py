"""Trays of invented tokens, with the truth about them: for the simulated tray, the samples and the tests."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from engine.coins.ellipses import Array
from engine.coins.types import Design, Outline, Side
from engine.types import Picture

Colour = tuple[float, float, float]

_DIE = 192
"""The side of the square in which a face is engraved."""
_FONT = cv2.FONT_HERSHEY_DUPLEX


@dataclass(frozen=True)
class Token:
    design: Design
    """Its name also seeds its engraving, so any name makes a new token."""
    metal: Colour = (170, 172, 174)
    hole: float = 0.0
    """As a share of the radius."""
    engraved: bool = True


TOKENS = (
    Token(Design("spark", 5, 18.5), (84, 122, 186)),
    Token(Design("comet", 20, 22.0)),
    Token(Design("crown", 50, 25.5), (88, 166, 196)),
    Token(Design("orbit", 100, 29.0), (182, 178, 170)),
)
DESIGNS = tuple(token.design for token in TOKENS)
WASHER = Token(Design("other", 0, 21.0), (150, 152, 150), hole=0.42, engraved=False)


@dataclass(frozen=True)
class Placed:
    token: Token
    x: float
    y: float
    turn: float = 0.0
    """Radians."""
    side: Side = "heads"

    @property
    def name(self) -> str:
        return self.token.design.name


@dataclass(frozen=True, eq=False)
class Tray:
    width: int = 960
    height: int = 720
    mm_per_pixel: float = 0.22
    surface: Picture | None = None
    """Of the tray's size. Without one, it is dark cloth."""
    light: float = -2.2
    """Where the light comes from, in radians."""

    def outline(self, placed: Placed) -> Outline:
        return Outline(placed.x, placed.y, placed.token.design.diameter_mm / 2 / self.mm_per_pixel)

    def scatter(self, tokens: Sequence[Token], rng: np.random.Generator, beside: Sequence[Placed] = ()) -> list[Placed]:
        """Places for the tokens, either side up, clear of each other and of those `beside` them."""
        taken = [self.outline(each) for each in beside]
        radii = [token.design.diameter_mm / 2 / self.mm_per_pixel for token in tokens]
        spots = free_spots(radii, self.width, self.height, rng, taken)
        return [
            Placed(token, spot.x, spot.y, rng.uniform(0, 2 * np.pi), "heads" if rng.random() < 0.5 else "tails")
            for token, spot in zip(tokens, spots, strict=True)
        ]

    def draw(self, placed: Sequence[Placed], noise: np.random.Generator | None = None) -> Picture:
        """Later tokens lie on earlier ones. With `noise`, the picture has a sensor's grain."""
        picture = (_cloth(self.width, self.height) if self.surface is None else self.surface).copy()
        for each in placed:
            face = _lit(each.token, each.side, self.light - each.turn)
            paste(picture, face, _DIE / 2 - 2, self.outline(each), each.turn, self.light, each.token.hole)
        if noise is None:
            return picture
        grain = noise.integers(0, 7, picture.shape, np.uint8)
        return np.asarray(cv2.addWeighted(picture, 1, grain, 1, -3), np.uint8)


def free_spots(
    radii: Sequence[float], width: int, height: int, rng: np.random.Generator, taken: Sequence[Outline] = ()
) -> list[Outline]:
    spots = list(taken)
    for radius in radii:
        tries = rng.random((400, 2)) * (width - 2.2 * radius, height - 2.2 * radius) + 1.1 * radius
        x, y, others = np.array([(spot.x, spot.y, spot.radius) for spot in spots]).reshape(-1, 3).T
        clear = (np.hypot(tries[:, :1] - x, tries[:, 1:] - y) > others + radius).all(axis=1)
        if not clear.any():
            raise ValueError("the tray is too small for so many coins")
        across, down = tries[clear.argmax()].tolist()
        spots.append(Outline(across, down, radius))
    return spots[len(taken) :]


def paste(
    picture: Picture, face: Array, radius: float, at: Outline, turn: float, light: float, hole: float = 0
) -> None:
    """Lay the disc of this radius in the middle of `face` on the picture, with its shadow."""
    margin = 1.25 * at.diameter / 2 + 2
    left, top = max(0, int(at.x - margin)), max(0, int(at.y - margin))
    window = picture[top : max(0, int(at.y + margin)), left : max(0, int(at.x + margin))]
    if not window.size:
        return
    spin = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    to_face = np.linalg.inv(at.radius * np.array([[1 + at.p, at.q], [at.q, 1 - at.p]]) @ spin)
    y, x = np.mgrid[: len(window), : window.shape[1]].astype(np.float32)

    def cover(shift: float, softness: float) -> Array:
        dx, dy = x + (left - at.x + shift * np.cos(light)), y + (top - at.y + shift * np.sin(light))
        far = np.hypot(to_face[0, 0] * dx + to_face[0, 1] * dy, to_face[1, 0] * dx + to_face[1, 1] * dy)
        inside = np.minimum(1 - far, far - hole if hole else 1) * at.radius
        return np.asarray((inside / softness + 0.5).clip(0, 1)[..., None], np.float32)

    shift = (len(face) - 1) / 2 - radius * to_face @ (at.x - left, at.y - top)
    smooth = cv2.GaussianBlur(face, (0, 0), 0.4 * radius / at.radius)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    seen = cv2.warpAffine(smooth, np.column_stack([radius * to_face, shift]), window.shape[1::-1], flags=flags)
    coin, shaded = cover(0, 1.2), window * (1 - 0.45 * cover(0.07 * at.radius, 0.16 * at.radius))
    window[:] = (shaded + coin * (seen - shaded)).clip(0, 255)


@lru_cache(maxsize=4)
def _cloth(width: int, height: int) -> Picture:
    nap = cv2.GaussianBlur(np.random.default_rng(0).standard_normal((height, width), np.float32), (0, 0), 1.2)
    return np.asarray((1 + 0.12 * nap)[..., None] * np.array([72, 52, 40], np.float32), np.uint8)


def _lit(token: Token, side: Side, light: float) -> Array:
    height, dx, dy = _engraving(token.design if token.engraved else None, side)
    shade = 0.8 + 0.14 * height - 1.5 * (dx * np.cos(light) + dy * np.sin(light)) - 0.7 * np.hypot(dx, dy)
    return np.asarray(shade[..., None] * token.metal, np.float32)


@lru_cache(maxsize=32)
def _engraving(design: Design | None, side: Side) -> tuple[Array, Array, Array]:
    """The height of a face, and its slopes."""
    die, middle = np.zeros((_DIE, _DIE), np.uint8), _DIE // 2
    if design:
        rng = np.random.default_rng(zlib.crc32(f"{design.name} {side}".encode()))
        cv2.circle(die, (middle, middle), middle - 4, 255, 8, cv2.LINE_AA)
        _emblem(die, rng)
        _legend(die, f"{design.name.upper()} * {design.cents}" if side == "heads" else f"{design.cents} TOKEN", rng)
    height = cv2.GaussianBlur(die.astype(np.float32) / 255, (0, 0), 1.3)
    return height, cv2.Sobel(height, cv2.CV_32F, 1, 0) / 8, cv2.Sobel(height, cv2.CV_32F, 0, 1) / 8


def _emblem(die: Array, rng: np.random.Generator) -> None:
    """A lobed shape, crossed by strokes."""
    angle = np.linspace(0, 2 * np.pi, 120)
    lobes = sum(rng.uniform(3, 9) * np.cos(waves * angle + rng.uniform(0, 7)) for waves in rng.integers(2, 9, 3))
    rim = _DIE / 2 + (40 + lobes) * np.array([np.cos(angle), np.sin(angle)])
    cv2.fillPoly(die, [rim.T.astype(np.int32)], 170, cv2.LINE_AA)
    for _ in range(3):
        start, along, apart = rng.uniform(72, 120, 2), rng.uniform(-30, 30, 2), rng.uniform(-10, 10, 2)
        for line in range(-1, 2):
            ends = np.array([start - along, start + along]) + line * apart
            cv2.polylines(die, [ends.astype(np.int32)], False, 255 if line else 40, 3, cv2.LINE_AA)


def _legend(die: Array, text: str, rng: np.random.Generator) -> None:
    first, pitch = rng.uniform(0, 360), rng.uniform(17, 25)
    for number, letter in enumerate(text[:14]):
        stamp = np.zeros_like(die)
        cv2.putText(stamp, letter, (_DIE // 2 - 8, 32), _FONT, 0.75, 230, 2, cv2.LINE_AA)
        turn = cv2.getRotationMatrix2D((_DIE / 2, _DIE / 2), first - pitch * number, 1)
        np.maximum(die, cv2.warpAffine(stamp, turn, (_DIE, _DIE)), out=die)
