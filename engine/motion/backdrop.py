"""The table as it last lay, and what has come over it since."""

from dataclasses import dataclass

import cv2
import numpy as np

from engine.motion.glimpse import NEIGHBOURS, Glimpse, Plane, strongest

DIFFERENT = 14
"""Levels of tone."""
DEEPEST_SHADOW = 0.35
"""The share of the light that it leaves."""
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
    """Small things on their own, clear of the picture's edge."""


def foreground(glimpse: Glimpse, backdrop: Glimpse, size: float) -> Foreground:
    """`size` is that of the things thrown, in the glimpse's pixels."""
    changed, solid = _differences(glimpse, backdrop)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, NEIGHBOURS))
    left, top, width, height, area = boxes.T
    at_edge = (left == 0) | (top == 0) | (left + width == glimpse.shape[1]) | (top + height == glimpse.shape[0])
    real = np.arange(count) > 0
    long = real & at_edge & (np.maximum(width, height) > REACH * size)
    bulky = real & ~long & (area > BULK * size**2)
    loose = real & ~at_edge & ~bulky & (area > 0.4 * size**2)
    gone = _is_only_in(backdrop, glimpse, labels, count) if count > 1 else long

    def mask(chosen: Plane) -> Plane:
        return np.take(chosen * np.uint8(255), np.asarray(labels, np.intp)) if chosen.any() else np.zeros_like(solid)

    return Foreground(changed, mask(long & ~gone), mask(long & gone), mask(bulky), mask(loose & ~gone))


def blend(backdrop: Glimpse, glimpse: Glimpse, keep: Plane) -> Glimpse:
    """The glimpse, but with the backdrop's own pixels wherever the mask says to keep them."""
    tone = glimpse.tone.copy()
    cv2.copyTo(_levelled(backdrop, glimpse), keep, tone)
    return Glimpse(glimpse.at, tone, glimpse.light)


def _levelled(backdrop: Glimpse, glimpse: Glimpse) -> Plane:
    """A hand moves the picture's mean, and with it the tone of everything else."""
    gaps = np.sort((glimpse.tone[::6, ::6].astype(np.int16) - backdrop.tone[::6, ::6]).reshape(-1, 3), axis=0)
    return cv2.add(backdrop.tone, (*gaps[len(gaps) // 2].tolist(), 0))


def _differences(glimpse: Glimpse, backdrop: Glimpse) -> tuple[Plane, Plane]:
    """All that differs, and all of it that is not a shadow: a shadow dims every colour about alike."""
    before = _levelled(backdrop, glimpse)
    gap = strongest(cv2.absdiff(glimpse.tone, before))
    beyond_tremor = cv2.addWeighted(gap, 1, cv2.min(glimpse.edges, backdrop.edges), -0.25, 0)
    changed = cv2.threshold(beyond_tremor, DIFFERENT, 255, cv2.THRESH_BINARY)[1]
    where = np.flatnonzero(changed)
    now, then = (glimpse.colours(tone).reshape(-1, 3)[where].T for tone in (glimpse.tone, before))
    gain = now.sum(0) / (then.sum(0) + 1)
    shadow = (gain > DEEPEST_SHADOW) & (gain < 1) & (np.abs(now - gain * then).max(0) < 3 + 0.08 * now.max(0))
    solid = changed.copy()
    solid.flat[where[shadow]] = 0
    return changed, solid


def _is_only_in(backdrop: Glimpse, glimpse: Glimpse, labels: Plane, count: int) -> Plane:
    """For each patch, whether its outline is the backdrop's rather than the glimpse's."""
    outline = cv2.morphologyEx((labels > 0).astype(np.uint8), cv2.MORPH_GRADIENT, NEIGHBOURS) > 0
    sharper = backdrop.edges[outline].astype(np.float32) - glimpse.edges[outline]
    return np.asarray(np.bincount(labels[outline], sharper, count) > 0)
