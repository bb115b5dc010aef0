"""The finder's front half: outlines in a picture that might be round objects, and how they stand to each other."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from engine.coins.ellipses import Array, Pyramid
from engine.coins.finder import candidates, rims
from engine.coins.finder.candidates import Band
from engine.coins.finder.rims import Rims
from engine.types import Region

_MOST_CIRCLES = 200
_LINED_UP = 0.6
_STRAIGHTENED_SIDE = 1024


def bands(pyramid: Pyramid, region: Region | None, shape: Array | None = None) -> Iterator[Band]:
    """Given the p and q of a tilted table's coins, it looks for ellipses of that shape."""
    for band in candidates.bands(pyramid) if shape is None else _stretched_bands(pyramid, shape):
        if region is None:
            yield band
            continue
        polygon = (np.array(region) * (pyramid.width, pyramid.height)).astype(np.float32)
        inside = [cv2.pointPolygonTest(polygon, centre, False) >= 0 for centre in band.circles[:, :2].tolist()]
        yield replace(band, circles=band.circles[inside], votes=band.votes[inside])


def _stretched_bands(pyramid: Pyramid, shape: Array) -> Iterator[Band]:
    (p, q), middle = shape.tolist(), np.array([pyramid.width, pyramid.height]) / 2
    stretch = np.array([[1 + p, q], [q, 1 - p]])
    side = (np.abs(np.linalg.inv(stretch)) @ middle).max() * 2
    zoom = min(1, _STRAIGHTENED_SIDE / side)
    straight = Pyramid(pyramid.straightened(np.array([*middle, 1, p, q]), zoom, round(zoom * side)))
    for band in candidates.bands(straight):
        places = (band.circles[:, :2] - (straight.width - 1) / 2) / zoom @ stretch + middle
        ellipses = np.column_stack([places, band.circles[:, 2] / zoom, np.tile(shape, (len(places), 1))])
        shown = pyramid.shows(*places.T)
        yield Band(ellipses[shown].astype(np.float32), band.votes[shown], band.least_radius / zoom)


def all_rims(pyramid: Pyramid, region: Region | None = None) -> Rims:
    """Of every size but the tiny, which only a look at its face can tell from a surface's grain."""
    large, small = (measured_rims(pyramid, band.circles, band.votes) for band in islice(bands(pyramid, region), 2))
    return large + small


def measured_rims(
    pyramid: Pyramid, rough: Array, votes: Array, most: int = _MOST_CIRCLES, *, keep_shape: bool = False
) -> Rims:
    """The rims near the first `most` distinct circles."""
    tried = candidates.best(rough, votes, most)
    if not len(tried):
        return rims.NONE
    snapped, lined_up = rims.snap(pyramid, rough[tried], keep_shape=keep_shape)
    kept = (lined_up > _LINED_UP) | fills_picture(pyramid, rough[tried])
    if not kept.any():
        return rims.NONE
    found = rims.fit(pyramid, snapped[kept], keep_shape=keep_shape)
    size = np.log(found.outlines[:, 2].clip(10, 40))
    return replace(found, measures=np.column_stack([found.measures, votes[tried][kept], lined_up[kept], size]))


def fills_picture(pyramid: Pyramid, outlines: Array) -> Array:
    fills: Array = outlines[:, 2] > 0.3 * min(pyramid.width, pyramid.height)
    return fills


def misses(outlines: Array, others: Array) -> Array:
    """outlines x others: how far off each other is in place and size, in radii."""
    x, y, radius = outlines.T[:3, :, None]
    off: Array = (np.hypot(others[:, 0] - x, others[:, 1] - y) + np.abs(others[:, 2] - radius)) / radius
    return off


def copies(outlines: Array, within: float) -> Array:
    """Which outlines miss an earlier one by less than this."""
    return np.asarray(np.triu(misses(outlines, outlines) < within, 1).any(axis=0))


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
