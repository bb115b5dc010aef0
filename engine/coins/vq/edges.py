"""From a picture of one coin on a plain ground to the places of its edges."""

from dataclasses import dataclass

import cv2
import numpy as np

from engine import pictures
from engine.coins.ellipses import Array
from engine.types import Picture

WORKING_SIDE = 320
_CORNER = 0.06
_LEAST_SIDE = 8


def _compass(eighths: int) -> Array:
    template = np.zeros((3, 3), np.float32)
    template[[0, 0, 0, 1, 2, 2, 2, 1], [0, 1, 2, 2, 2, 1, 0, 0]] = np.roll([-1, -1, -1, 0, 1, 1, 1, 0], eighths)
    return template


TEMPLATES = tuple(_compass(eighths) for eighths in range(8))
"""The first is the paper's "vertical" one, which answers to horizontal edges. Each next is turned by 45 degrees."""


@dataclass(frozen=True)
class Parameters:
    """The paper gives none of these values."""

    tolerance: int = 18
    """The least range, either way, of each channel of the background."""
    gap: float = 0.05
    """So many background pixels in a row, as a share of the longer side, end the coin."""
    template: int = 0
    edge_share: float = 0.15
    """The threshold marks this share of the crop, so that brightness doesn't matter."""


USUAL = Parameters()


@dataclass(frozen=True, eq=False)
class Edges:
    picture: Picture
    coin: Array
    """Which pixels are not background."""
    centroid: tuple[int, int]
    box: tuple[int, int, int, int]
    """Left, top, right and bottom; the last two are just outside."""
    response: Array
    marked: Array

    @property
    def places(self) -> Array:
        """The x and y of each edge pixel, from 0 to 1 across the crop."""
        y, x = np.nonzero(self.marked)
        return np.column_stack([x / (self.marked.shape[1] - 1), y / (self.marked.shape[0] - 1)])


def find_edges(picture: Picture, parameters: Parameters = USUAL) -> Edges | None:
    picture, coin = segment(picture, parameters)
    if not coin.any():
        return None
    y, x = (round(float(places.mean())) for places in np.nonzero(coin))
    gap = max(2, round(parameters.gap * max(coin.shape)))
    left, right = x + 1 - _extent(coin[y, x::-1], gap), x + _extent(coin[y, x:], gap)
    top, bottom = y + 1 - _extent(coin[y::-1, x], gap), y + _extent(coin[y:, x], gap)
    if min(right - left, bottom - top) < _LEAST_SIDE:
        return None
    grey = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) * coin)[top:bottom, left:right]
    response = cv2.filter2D(grey, cv2.CV_32F, TEMPLATES[parameters.template])
    marked = response > np.quantile(response, 1 - parameters.edge_share)
    return Edges(picture, coin, (x, y), (left, top, right, bottom), response, marked) if marked.any() else None


def segment(picture: Picture, parameters: Parameters) -> tuple[Picture, Array]:
    """The working picture, and what in it is not background: within, in each channel, the range of the corners."""
    picture = pictures.shrink(picture, WORKING_SIDE)
    side = max(1, round(_CORNER * min(picture.shape[:2])))
    corners = picture[np.r_[:side, -side:0]][:, np.r_[:side, -side:0]].reshape(-1, 3)
    usual = np.median(corners, axis=0)
    spread = np.maximum(parameters.tolerance, 3 * np.median(np.abs(corners - usual), axis=0))
    coin: Array = cv2.inRange(picture, usual - spread, usual + spread) == 0
    return picture, coin


def _extent(ray: Array, gap: int) -> int:
    """How far along the ray the first run of background starts."""
    runs = np.convolve(np.append(~ray, np.ones(gap)), np.ones(gap), "valid")
    return int((runs == gap).argmax())
