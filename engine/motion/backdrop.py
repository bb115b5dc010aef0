"""The table as it last lay, and what has come over it since."""

from dataclasses import dataclass

import cv2
import numpy as np

from engine.motion.glimpse import NEIGHBOURS, Glimpse, Plane, strongest

DIFFERENT = 14
"""Levels of tone."""
DEEPEST_SHADOW = 45
REACH = 3
"""An arm or a stick comes in from the picture's edge by this many times the size of the things thrown."""
BULK = 16
"""Anything of this many times their area is no cluster of them."""


@dataclass(frozen=True)
class Foreground:
    """Masks of how a glimpse differs from the backdrop."""

    changed: Plane
    """In any way, shadows included."""
    reaching: Plane
    """Arms and sticks."""
    withdrawn: Plane
    """Where the backdrop has an arm that has since gone."""
    bulky: Plane
    """Cups and lids."""
    loose: Plane
    """Small things on their own."""


def foreground(glimpse: Glimpse, backdrop: Glimpse, size: float) -> Foreground:
    """`size` is that of the things thrown, in the glimpse's pixels."""
    changed, solid = _differences(glimpse, backdrop)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, NEIGHBOURS))
    left, top, width, height, area = boxes.T
    at_edge = (left == 0) | (top == 0) | (left + width == glimpse.shape[1]) | (top + height == glimpse.shape[0])
    real = np.arange(count) > 0
    long = real & at_edge & (np.maximum(width, height) > REACH * size)
    bulky = real & ~long & (area > BULK * size**2)
    loose = real & ~long & ~bulky & (area > 0.25 * size**2)
    gone = _is_only_in(backdrop, glimpse, labels, count) if long.any() else long

    def mask(chosen: Plane) -> Plane:
        return np.take(chosen.astype(np.uint8) * np.uint8(255), labels) if chosen.any() else np.zeros_like(solid)

    return Foreground(changed, mask(long & ~gone), mask(long & gone), mask(bulky), mask(loose))


def blend(backdrop: Glimpse, glimpse: Glimpse, keep: Plane) -> Glimpse:
    """The glimpse, but with the backdrop's own pixels wherever the mask says to keep them."""
    tone = glimpse.tone.copy()
    cv2.copyTo(_levelled(backdrop, glimpse), keep, tone)
    return Glimpse(glimpse.at, tone, glimpse.light)


def _levelled(backdrop: Glimpse, glimpse: Glimpse) -> Plane:
    """A hand moves the picture's mean, and with it the tone of everything else."""
    gaps = np.sort((glimpse.tone[::6, ::6].astype(np.int16) - backdrop.tone[::6, ::6]).reshape(-1, 3), axis=0)
    return cv2.add(backdrop.tone, (*gaps[len(gaps) // 2].tolist(), 0))  # type: ignore[no-any-return, call-overload]


def _differences(glimpse: Glimpse, backdrop: Glimpse) -> tuple[Plane, Plane]:
    """All that differs, and all of it that is not a shadow: a shadow dims every colour about alike."""
    before = _levelled(backdrop, glimpse)
    gap = strongest(cv2.absdiff(glimpse.tone, before))
    changed = cv2.addWeighted(gap, 1, cv2.min(glimpse.edges(), backdrop.edges()), -0.25, 0) > DIFFERENT
    blue, green, red = cv2.split(cv2.subtract(before, glimpse.tone))
    least = cv2.min(cv2.min(blue, green), red)
    shadow = (least > gap // 3) & (gap < DEEPEST_SHADOW)
    solid = (changed & ~shadow).astype(np.uint8) * np.uint8(255)
    return changed.astype(np.uint8) * np.uint8(255), solid


def _is_only_in(backdrop: Glimpse, glimpse: Glimpse, labels: Plane, count: int) -> Plane:
    """For each patch, whether its outline is the backdrop's rather than the glimpse's."""
    outline = cv2.morphologyEx((labels > 0).astype(np.uint8), cv2.MORPH_GRADIENT, NEIGHBOURS) > 0
    sharper = backdrop.edges()[outline].astype(np.float32) - glimpse.edges()[outline]
    return np.asarray(np.bincount(labels[outline], sharper, count) > 0)
