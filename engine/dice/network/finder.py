"""Finds the places in a picture where a top face may be."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import hypot

import cv2
import numpy as np

from engine.dice.network.sessions import Network
from engine.pictures import shrink
from engine.types import Picture

STRIDE = 4
USUAL_SIZE = 14
LARGEST = 32
"""The largest top face that the network knows, in its own pixels. The smallest is about 7."""

_FINEST = 960
"""The longest side that is searched."""
_SMALLEST_SEARCHED = 160
_BLOCK = 8
_LEAST_ODDS = -1.0
_MOST_CELLS = 600
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@dataclass(frozen=True)
class Candidate:
    x: float
    y: float
    size: float
    heat: float


def find(network: Network, picture: Picture) -> list[Candidate]:
    """The likeliest first."""
    found = [candidate for level in _levels(picture) for candidate in _search(network, level, picture)]
    kept: list[Candidate] = []
    for candidate in sorted(found, key=lambda candidate: -candidate.heat):
        if not any(_same(candidate, other) for other in kept):
            kept.append(candidate)
    return kept


def _same(one: Candidate, other: Candidate) -> bool:
    small, large = sorted((one.size, other.size))
    # Strict, since a smaller copy can take two dice that touch for one large one, and must not hide them.
    return large < 1.7 * small and hypot(one.x - other.x, one.y - other.y) < 0.25 * small


def _levels(picture: Picture) -> Iterator[Picture]:
    """Ever smaller copies, until a die that nearly fills the frame is small enough to be known."""
    longest = max(picture.shape[:2])
    level = shrink(picture, min(_FINEST, max(longest // 2, _SMALLEST_SEARCHED)))
    yield level
    while min(level.shape[:2]) > 1.4 * LARGEST:
        # Small copies cost next to nothing, so they overlap more.
        side = max(level.shape[:2])
        level = shrink(level, round(side / (2.5 if side > _SMALLEST_SEARCHED else 1.6)))
        yield level


def _search(network: Network, level: Picture, picture: Picture) -> Iterator[Candidate]:
    height, width = level.shape[:2]
    padded = cv2.copyMakeBorder(level, 0, -height % _BLOCK, 0, -width % _BLOCK, cv2.BORDER_REPLICATE)
    odds, right, down, growth = network(np.asarray(padded, np.uint8)[None])[0][0]
    if odds.max() <= _LEAST_ODDS:
        return iter(())
    # A cell is passed over only for a side neighbour, since small dice that touch may be a diagonal step apart.
    peaks = (odds > _LEAST_ODDS) & (odds >= cv2.dilate(odds, _CROSS))
    rows, columns = np.nonzero(peaks)
    sizes = USUAL_SIZE * np.exp(growth[peaks].clip(-2, 2))
    across, along = picture.shape[1] / width, picture.shape[0] / height
    xs = (columns * STRIDE + right[peaks] * sizes + 0.5) * across - 0.5
    ys = (rows * STRIDE + down[peaks] * sizes + 0.5) * along - 0.5
    cells = np.column_stack([xs, ys, sizes * across, 1 / (1 + np.exp(-odds[peaks]))])
    return (Candidate(*cell) for cell in cells[np.argsort(-cells[:, 3])[:_MOST_CELLS]].tolist())
