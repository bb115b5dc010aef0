"""The finder's front half: every outline in a picture that might be a round object."""

from dataclasses import replace

import cv2
import numpy as np

from engine.coins.ellipses import Array, Pyramid
from engine.coins.finder import candidates, rims
from engine.coins.finder.rims import Rims
from engine.types import Region

_LINED_UP = 0.6
_SAME = 0.1


def measured_rims(pyramid: Pyramid, region: Region | None = None) -> Rims:
    rough, votes = candidates.propose(pyramid)
    snapped, lined_up = rims.snap(pyramid, rough)
    kept = (lined_up > _LINED_UP) | fills_picture(pyramid, rough)
    found = rims.fit(pyramid, snapped[kept])
    size = np.log(found.outlines[:, 2].clip(10, 40))
    found = replace(found, measures=np.column_stack([found.measures, votes[kept], lined_up[kept], size]))
    return (
        found if region is None else found[_within(found.outlines, np.array(region) * (pyramid.width, pyramid.height))]
    )


def fills_picture(pyramid: Pyramid, outlines: Array) -> Array:
    fills: Array = outlines[:, 2] > 0.3 * min(pyramid.width, pyramid.height)
    return fills


def distinct(outlines: Array, merit: Array) -> Array:
    """The numbers of the outlines, best first, without near copies of a better one."""
    order = np.argsort(-merit, kind="stable")
    x, y, radius = outlines[order].T[:3]
    same = np.hypot(x - x[:, None], y - y[:, None]) + np.abs(radius - radius[:, None]) < _SAME * radius
    return order[~np.triu(same, 1).any(axis=0)]


def clashes(outlines: Array, others: Array) -> Array:
    """outlines x others: whether one lies so far within the other that they can't be two objects."""
    x, y, radius = outlines.T[:3, :, None]
    apart = np.hypot(x - others[:, 0], y - others[:, 1])
    clashing: Array = apart < np.maximum(radius, others[:, 2]) - 0.3 * np.minimum(radius, others[:, 2])
    return clashing


def survivors(outlines: Array, merit: Array) -> Array:
    """The numbers of the outlines that clash with no better survivor, best first."""
    clashing = clashes(outlines, outlines)
    kept: list[int] = []
    for number in np.argsort(-merit, kind="stable"):
        if not clashing[number, kept].any():
            kept.append(number)
    return np.array(kept, int)


def _within(outlines: Array, corners: Array) -> Array:
    polygon = corners.astype(np.float32)
    return np.array([cv2.pointPolygonTest(polygon, centre, False) >= 0 for centre in outlines[:, :2].tolist()], bool)
