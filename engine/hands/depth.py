"""Reading hands from depth alone, which needs no light."""

from typing import cast

import cv2
import numpy as np

from engine.hands import blobs
from engine.hands.blobs import Blob, Millimetres
from engine.hands.classifiers import Classifiers
from engine.hands.shapes import SHAPES, meaning
from engine.hands.types import Depth, Floats, Hand
from engine.types import Point

MM_A_LEVEL = (2, 4, 8, 14)
"""What a step of an 8-bit picture may be worth. Each is tried, and counts as far as it cuts out a hand."""
SEARCH_SIDE = 400
"""A larger picture is searched at a fraction of its size, and what stands out is then read in full."""
PALM_IN_RADII = 2.3
WIDEST_PALM = 70_000
"""A radius in pixels times a distance in millimetres: twice that of a large palm before a Kinect v1."""

_NOTHING = SHAPES.index("nothing")


class DepthReader:
    def __init__(self, classifiers: Classifiers) -> None:
        self._classifiers = classifiers

    def find(self, depth: Depth, most: int = 5) -> list[Hand]:
        """The hands among the `most` nearest things, nearest first."""
        if depth.dtype == np.uint8:
            return self._find_unscaled(depth)
        step = -(-max(depth.shape) // SEARCH_SIDE)
        hands = []
        for blob in blobs.nearest_first(blobs.cleaned(cast(Millimetres, depth[::step, ::step])), most):
            if _is_too_wide(blob, step):
                continue
            if step == 1:
                hands.append(_hand(blob, self._chances(blob), step))
            else:
                x, y = np.add(blob.palm, blob.corner) * step
                hands.append(self._near(depth, (x, y), PALM_IN_RADII * blob.radius * step, blob.distance, 1))
        return [hand for hand in hands if hand]

    def follow(self, hand: Hand, depth: Depth) -> Hand | None:
        """The same hand a frame later."""
        if hand.distance_mm is None:
            return next(iter(self.find(depth)), None)
        return self._near(depth, hand.centre, hand.size, hand.distance_mm, 2)

    def _near(self, depth: Depth, centre: Point, size: float, distance: float, most: int) -> Hand | None:
        reach = round(3 * size)
        step = 1 + reach // 200
        left, top = (max(0, round(middle) - reach) for middle in centre)
        window = cast(Millimetres, depth[top : top + 2 * reach : step, left : left + 2 * reach : step])
        if not window.size:
            return None
        window = blobs.cleaned(window)
        window[cv2.absdiff(window, np.full_like(window, distance)) > 2 * blobs.HAND_DEPTH_MM] = blobs.UNKNOWN
        cuts = (blob for blob in blobs.nearest_first(window, most) if not _is_too_wide(blob, step))
        return next(filter(None, (_hand(blob, self._chances(blob), step, (left, top)) for blob in cuts)), None)

    def _find_unscaled(self, depth: Depth) -> list[Hand]:
        step = -(-max(depth.shape) // (2 * SEARCH_SIDE))
        cuts = cuts_of_unscaled(depth[::step, ::step])
        if not cuts:
            return []
        chances = np.array([self._chances(blob) for blob in cuts])
        trust = (1 - chances[:, _NOTHING]) ** 4 + 1e-9
        hand = _hand(cuts[trust.argmax()], np.average(chances, axis=0, weights=trust), step, metric=False)
        return [hand] if hand else []

    def _chances(self, blob: Blob) -> Floats:
        return self._classifiers.of_patch(blob.patch())


def cuts_of_unscaled(depth: Depth) -> list[Blob]:
    """The nearest thing of an 8-bit picture, at each scale."""
    levels = blobs.cleaned(depth.astype(np.uint16) * 8)
    scaled = (np.where(levels == blobs.UNKNOWN, levels, levels // 8 * mm) for mm in MM_A_LEVEL)
    return [blob for millimetres in scaled for blob in blobs.nearest_first(millimetres, 1)]


def _is_too_wide(blob: Blob, step: int) -> bool:
    return blob.radius * step * blob.distance > WIDEST_PALM


def _hand(blob: Blob, chances: Floats, step: int, corner: tuple[int, int] = (0, 0), metric: bool = True) -> Hand | None:
    if chances[_NOTHING] > 0.5:
        return None
    x, y = np.add(blob.palm, blob.corner) * step + corner
    return Hand(
        *meaning(chances),
        centre=(float(x), float(y)),
        size=PALM_IN_RADII * blob.radius * step,
        outline=blob.outline() * step + corner,
        distance_mm=blob.distance if metric else None,
    )
