"""What a die is made of, and the pictures of its six faces."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from engine.dice.render.camera import Floats
from engine.dice.render.pose import FACES
from engine.dice.render.surfaces import write
from engine.dice.render.texture import Colour, clouds

_DIAGONAL, _SQUARE = [(-1, -1), (1, 1)], [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIPS = {
    1: [(0, 0)],
    2: _DIAGONAL,
    3: [*_DIAGONAL, (0, 0)],
    4: _SQUARE,
    5: [*_SQUARE, (0, 0)],
    6: [*_SQUARE, (-1, 0), (1, 0)],
}
_RED, _GOLD = (35, 30, 200), (120, 200, 235)


@dataclass(frozen=True)
class DieStyle:
    """Lengths are fractions of half a side."""

    body: Colour = (238, 242, 244)
    pip: Colour = (24, 22, 22)
    pip_radius: float = 0.18
    spread: float = 0.5
    """From the middle of a face to its outer rows of pips."""
    six: tuple[float, float] = (1, 1.05)
    """The six's spread across and along its rows, against the other faces'."""
    two: tuple[float, float] = (1, 1)
    """The same for the two, whose pips lie close together and abreast on most Asian dice."""
    one: float = 1
    """The one's pip against the others."""
    red_faces: tuple[int, ...] = ()
    corner: float = 1.48
    """The radius of the ball that trims the corners: 1.74 leaves them sharp, 1.41 and less leave round faces."""
    bevel: float = 0.16
    rim: float = 0
    """How much brighter the edges are than the faces, from wear or light caught inside."""
    gloss: float = 0.35
    glint: float = 0.15
    """How brightly the hollow of a pip catches the light."""
    hollow: float = 0
    """How much darker one side of a pip is."""
    lip: float = 0
    """How much the edge of a pip's hollow is darkened, or below 0 catches the light."""
    translucency: float = 0
    marbling: float = 0
    vein: Colour = (255, 255, 255)
    grain: float = 1
    """How far the marbling is drawn out, as in wood."""
    serial: str = ""
    lettering: float = 1
    """The size of the serial number."""
    ringed: bool = False
    """Bird's-eye pips."""
    seed: int = 0

    def pips(self, face: int) -> Floats:
        return np.asarray(np.multiply(_PIPS[face], {2: self.two, 6: self.six}.get(face, (1, 1))) * self.spread)


WHITE = DieStyle()
CASINO = DieStyle(
    body=(38, 22, 200), pip=(245, 245, 250), pip_radius=0.2, spread=0.56, corner=1.74, bevel=0.04, glint=0,
    translucency=0.6, serial="417",
)  # fmt: skip
ASIAN = DieStyle(pip=(110, 45, 20), pip_radius=0.2, spread=0.44, six=(0.85, 1.15), one=2, red_faces=(1, 4), corner=1.42)


@lru_cache(maxsize=64)
def face_atlas(style: DieStyle, cell: int) -> Floats:
    """The six faces side by side, in the order of FACES, each `cell` pixels square."""
    rng = np.random.default_rng(style.seed)
    atlas = np.empty((cell, 6 * cell, 3), np.float32)
    atlas[:] = style.body
    if style.marbling:
        swirl = clouds(rng, 6 * cell, cell, cell / 3, stretch=style.grain)
        atlas += (np.clip(swirl * 0.6 + 0.3, 0, 1) * style.marbling)[..., None] * np.subtract(style.vein, style.body)
    span = (np.arange(cell, dtype=np.float32) + 0.5) * 2 / cell - 1
    for index, face in enumerate(FACES):
        tile = atlas[:, index * cell : (index + 1) * cell]
        if style.translucency:
            _show_through(tile, style, 7 - face, span, rng)
        if style.serial and face in (1, 2, 6):
            _stamp(tile, style, face)
        _drill(tile, style, face, span, rng)
    return atlas


def _offsets(places: Floats, span: Floats) -> tuple[Floats, Floats]:
    """From each pixel's nearest pip to that pixel."""
    nearest = places.astype(np.float32)
    dx, dy = span - nearest[:, :1], span - nearest[:, 1:]
    which = (dx[:, None, :] ** 2 + dy[:, :, None] ** 2).argmin(0)
    return span - nearest[which, 0], span[:, None] - nearest[which, 1]


def _drill(tile: Floats, style: DieStyle, face: int, span: Floats, rng: np.random.Generator) -> None:
    radius = style.pip_radius * (style.one if face == 1 else 1)
    dx, dy = _offsets(style.pips(face), span)
    away = np.hypot(dx, dy) / radius
    ink = np.clip((1 - away) * radius * len(span) / 2 + 0.5, 0, 1)
    if style.ringed:
        ink *= np.clip(np.abs(away - 0.55) * 9 - 0.3, 0, 1)
    lx, ly = (float(each) for each in rng.uniform(-0.45, 0.45, 2))
    shade = 1 + style.hollow * (dx * lx + dy * ly) * (2 / radius)
    glint = style.glint * 255 * np.exp(-14 * ((dx / radius - lx) ** 2 + (dy / radius - ly) ** 2))
    colour = np.array(_RED if face in style.red_faces else style.pip, np.float32)
    tile += ink[..., None] * (colour * shade[..., None] + glint[..., None] - tile)
    if style.lip:
        edge = (
            abs(style.lip)
            * np.clip(1 - np.abs(away - 1) * 4, 0, 1)
            * np.clip(1 + (dx * ly - dy * lx) * 2 / radius, 0, 1)
        )
        tile += edge[..., None] * ((255 if style.lip < 0 else 0) - tile)


def _show_through(tile: Floats, style: DieStyle, far_face: int, span: Floats, rng: np.random.Generator) -> None:
    """The far face's pips, and light caught inside."""
    away = np.hypot(*_offsets(style.pips(far_face) * 0.85 + rng.uniform(-0.25, 0.25, 2), span))
    ghosts = np.clip((style.pip_radius - away) * 10 + 0.5, 0, 1) * float(rng.uniform(-0.2, 0.45))
    glow = clouds(rng, len(span), len(span), len(span) / 1.5) * 0.16 - 0.2
    tile *= (1 + style.translucency * (ghosts + glow))[..., None]


def _stamp(tile: Floats, style: DieStyle, face: int) -> None:
    """A serial number between the six's rows, and the house's name on the one and the two."""
    ink = np.zeros((128, 128), np.uint8)
    if face == 6:
        write(ink, style.serial, 64, 64, 20 * style.lettering, (255, 255, 255), 1 + style.seed % 2)
        ink = np.ascontiguousarray(ink.T[::-1])
    else:
        for word, row in (("GRAND", 34), ("CASINO", 108)) if face == 1 else (("LUCKY", 71),):
            cv2.putText(ink, word, (28, row), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 255, 1, cv2.LINE_AA)
    cover = cv2.resize(ink, tile.shape[:2], interpolation=cv2.INTER_AREA)[..., None] / np.float32(320)
    tile += cover * (np.array(style.pip if style.seed % 3 else _GOLD, np.float32) - tile)
