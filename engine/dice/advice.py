"""Plain advice on a camera's set-up, from a few test throws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import hypot
from statistics import median

import cv2
import numpy as np

from engine.dice.network.doubts import doubt
from engine.dice.network.inspection import inspect
from engine.dice.network.looks import Look
from engine.dice.network.sessions import shipped
from engine.pictures import shrink
from engine.types import Picture, Region

_SMALL_PX = 22
_DIM = 90
_SOFT = 0.15
_STEEP = 0.75
_GLARE_SHARE = 0.004

_ADD_LIGHT = "The picture is dark. Add light, or lengthen the camera's exposure."


@dataclass(frozen=True)
class Advice:
    die_size: float | None
    """The side of a top face in pixels, if any die was seen."""
    notes: tuple[str, ...]
    """What to change. None means that the set-up is good."""


def advise(pictures: Sequence[Picture], *, count: int | None, region: Region | None) -> Advice:
    """Each picture shows one throw at rest."""
    if not len(pictures):
        raise ValueError("there is no test throw to advise on")
    throws = [(picture, inspect(shipped(), picture, region, None)) for picture in pictures]
    seen = [(picture, die) for picture, found in throws for die in found.dice]
    if not seen:
        dark = median(int(picture.max()) for picture in pictures) < _DIM
        missing = "No dice were found. Check that they lie in the table's region, in focus and at least 16 pixels wide."
        return Advice(None, (_ADD_LIGHT if dark else missing,))

    size = median(die.size for _, die in seen)
    notes = list(_on_the_dice(seen, size))
    if median(_glare(picture, found.dice, region) for picture, found in throws) > _GLARE_SHARE:
        notes.append("There is glare on the table. Move or soften the lamp, or tilt the camera a little.")
    if reasons := [reason for picture, found in throws if (reason := doubt(found, picture, count))]:
        notes.append(f"{len(reasons)} of {len(throws)} test throws would have gone to review: {reasons[-1]}.")
    return Advice(round(size, 1), tuple(notes))


def _on_the_dice(seen: Sequence[tuple[Picture, Look]], size: float) -> Iterator[str]:
    if size < _SMALL_PX:
        yield f"The dice are small, {size:.0f} pixels wide. Move the camera closer or zoom in, to 30 or more."
    if median(die.brightest for _, die in seen) < _DIM:
        yield _ADD_LIGHT
    if median(_edge_width(picture, die) for picture, die in seen) > max(_SOFT * size, 3.5):
        yield "The dice are out of focus. Focus the camera on the table, and wipe its lens."
    if median(hypot(*die.rise) for _, die in seen) > _STEEP:
        yield "The camera sees the dice from the side, where one can hide another. Mount it higher."


def _edge_width(picture: Picture, die: Look) -> float:
    """The pixels that the die's steepest edge would take to cross its whole contrast."""
    side = max(4, round(die.size))
    green = cv2.GaussianBlur(cv2.getRectSubPix(picture, (side, side), (die.x, die.y))[..., 1], (3, 3), 0.5)
    slope = np.hypot(*np.gradient(green.astype(np.float32)))
    return float(np.ptp(green) / (slope.max() + 1))


def _glare(picture: Picture, dice: Sequence[Look], region: Region | None) -> float:
    """The share of the table that is burnt out. A table that is white all over is not glare."""
    small = shrink(picture, 320)
    scale = small.shape[1] / picture.shape[1]
    table = np.full(small.shape[:2], region is None, np.uint8)
    if region is not None:
        cv2.fillPoly(table, [np.rint(np.array(region) * small.shape[1::-1]).astype(np.int32)], 1)
    for die in dice:
        cv2.circle(table, (round(die.x * scale), round(die.y * scale)), round(1.3 * die.size * scale), 0, -1)
    levels = small.min(2)[table > 0]
    return float((levels > 245).mean()) if len(levels) and np.median(levels) < 215 else 0
