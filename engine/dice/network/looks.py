"""A close look at each candidate: its face, its pips, and what may be wrong with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist, log

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.dice.network.crop import SIDE, SPAN, close_up
from engine.dice.network.finder import Candidate
from engine.dice.network.sessions import Network
from engine.types import Picture, Point

# The reader's answers, in order.
FACES, DIE, FOULS, BLURRED, SHIFT, GROWTH, RISE = slice(0, 6), 6, slice(7, 10), 10, slice(11, 13), 13, slice(14, 16)

_PIP_ODDS = -0.6
_FACE_REACH = 0.66
_AROUND = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Look:
    x: float
    y: float
    size: float
    heat: float
    """The finder's opinion that this is a die, 0 to 1."""
    odds: float
    """The log odds that it is, by both networks. The chances below hold if it is."""
    face: int
    confidence: float
    cocked: float
    hidden: float
    blurred: float
    rise: Point
    """Which way is up out of the face, as the picture shows it: no length from overhead, 1 from the side."""
    pips: tuple[Point, ...]
    brightest: int
    stacked: float = 0
    """The inspector's opinion, once it is asked. A close-up shows too little to tell."""


def look_at(
    network: Network, picture: Picture, places: Sequence[Candidate | Look], *, mirrored: bool = False
) -> list[Look]:
    """A mirrored look gives the network a second, different view of the same die."""
    if not places:
        return []
    crops = np.stack([close_up(picture, place.x, place.y, place.size) for place in places])
    answers, pip_maps = network(np.ascontiguousarray(crops[:, :, ::-1]) if mirrored else crops)
    if mirrored:
        answers[:, [SHIFT.start, RISE.start]] *= -1
        pip_maps = np.ascontiguousarray(pip_maps[:, :, ::-1])
    faces = np.exp(answers[:, FACES] - answers[:, FACES].max(1, keepdims=True))
    confidences, best = (1 / faces.sum(1)).tolist(), (faces.argmax(1) + 1).tolist()
    chances = (0.5 + 0.5 * np.tanh(answers / 2)).tolist()
    brightest = crops[:, SIDE // 4 : -SIDE // 4, SIDE // 4 : -SIDE // 4].max((1, 2, 3)).tolist()
    looks = []
    for index, (place, answer, chance) in enumerate(zip(places, answers.tolist(), chances, strict=True)):
        (dx, dy), (rise_x, rise_y), (cocked, _, hidden) = answer[SHIFT], answer[RISE], chance[FOULS]
        x, y = place.x + dx * place.size, place.y + dy * place.size
        size = place.size * 2 ** min(max(answer[GROWTH], -1), 1)
        look = Look(
            x=x,
            y=y,
            size=size,
            heat=place.heat,
            odds=answer[DIE] + 2 * log(place.heat / (1.001 - place.heat)),
            face=best[index],
            confidence=confidences[index],
            cocked=cocked,
            hidden=hidden,
            blurred=chance[BLURRED],
            rise=(rise_x, rise_y),
            pips=tuple(pip for pip in _pips(pip_maps[index], place) if dist(pip, (x, y)) < _FACE_REACH * size),
            brightest=brightest[index],
        )
        looks.append(look)
    return looks


def _pips(odds: NDArray[np.float32], place: Candidate | Look) -> tuple[Point, ...]:
    inner = odds[1:-1, 1:-1]
    rows, columns = (inner >= np.maximum(cv2.dilate(inner, _AROUND), _PIP_ODDS)).nonzero()
    step, middle = SPAN * place.size / SIDE, (SIDE - 1) / 2
    return tuple(
        (
            place.x + (column + _crest(*odds[row, column - 1 : column + 2].tolist()) - middle) * step,
            place.y + (row + _crest(*odds[row - 1 : row + 2, column].tolist()) - middle) * step,
        )
        for row, column in zip((rows + 1).tolist(), (columns + 1).tolist(), strict=True)
    )


def _crest(before: float, peak: float, after: float) -> float:
    """How far from the middle sample the parabola through three is highest."""
    return (after - before) / max(2 * (2 * peak - before - after), abs(after - before), 1e-6)
