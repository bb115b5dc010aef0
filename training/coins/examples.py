"""What the fit learns from: faces, and rims that are or are not an object's. Each remembers its source."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

import cv2
import numpy as np

from engine.coins import relief, render
from engine.coins.ellipses import Array, Pyramid, circles
from engine.coins.finder import rims, search
from engine.coins.types import OTHER
from training.coins import collages
from training.coins.clutter import clutter
from training.coins.photographs import Photograph

DRAWN = "drawn"
"""The source of what no photograph went into."""
_COLLAGES_A_SOURCE = 16
_COLLAGE_SIZE = (800, 600)
_CLUTTER = 500


@dataclass(frozen=True, eq=False)
class Example:
    source: str
    name: str
    side: str
    pixels: Array


@dataclass(frozen=True, eq=False)
class RimExamples:
    source: str
    measures: Array
    real: Array


def collect(photographs: Sequence[Photograph], rng: np.random.Generator) -> tuple[list[Example], list[RimExamples]]:
    faces, found = [], []
    for photograph in photographs:
        picture, truth = photograph.open()
        pyramid = Pyramid(picture)
        seen = search.all_rims(pyramid)
        found.append(_labelled(photograph.source, seen, truth, photograph.names))
        for name, pixels in zip(photograph.names, relief.faces(pyramid, _outlines(pyramid, seen, truth)), strict=True):
            faces.append(Example(photograph.source, name, photograph.side, pixels))
    for source in sorted({photograph.source for photograph in photographs if photograph.scene}):
        coins = [face for face in faces if face.source == source and face.name != OTHER]
        found += [_collage(coins, kind, rng) for kind in islice(cycle(collages.SURFACES), _COLLAGES_A_SOURCE)]
    return [*faces, *(Example(DRAWN, OTHER, "unknown", pixels) for pixels in clutter(_CLUTTER, rng))], found


def degraded(example: Example, rng: np.random.Generator) -> Example:
    """The face as a worse camera in other light would show it."""
    side = int(rng.uniform(0.35, 1) * relief.SIDE)
    small = cv2.resize(example.pixels, (side, side), interpolation=cv2.INTER_AREA)
    gains = np.exp(rng.normal(0, 0.25) + rng.normal(0, 0.08) * np.array([-1, 0, 1]) + rng.normal(0, 0.03, 3))
    lit = (small * gains + rng.normal(0, rng.uniform(0, 2), small.shape)).clip(0, 255).astype(np.uint8)
    return replace(example, pixels=cv2.resize(lit, (relief.SIDE, relief.SIDE)))


def _outlines(pyramid: Pyramid, seen: rims.Rims, truth: Array) -> Array:
    """The finder's own outline for each labelled coin, so that the fit sees faces as the reader will."""
    near = rims.fit(pyramid, rims.snap(pyramid, circles(*truth.T))[0])
    outlines = np.vstack([seen.outlines, near.outlines])
    merit = np.append(seen.support.mean(axis=1), near.support.mean(axis=1)) - search.misses(truth, outlines)
    chosen: Array = outlines[merit.argmax(axis=1)]
    return chosen


def _labelled(source: str, seen: rims.Rims, truth: Array, names: Sequence[str]) -> RimExamples:
    off = search.misses(truth, seen.outlines)
    real = off.min(axis=0) < 0.17
    # Holders, holes and printed rings are truly round, so they teach nothing either way.
    x, y, radius = truth.T[:, :, None]
    apart = np.hypot(seen.outlines[:, 0] - x, seen.outlines[:, 1] - y) / radius
    unclear = (off < 0.4) | (apart < 0.25) | ((apart < 1) & (np.array(names) == OTHER)[:, None])
    known = real | ~unclear.any(axis=0)
    return RimExamples(source, seen.measures[known], real[known])


def _collage(coins: Sequence[Example], kind: str, rng: np.random.Generator) -> RimExamples:
    chosen = [coins[n] for n in rng.integers(len(coins), size=16)]
    zoom = rng.uniform(0.9, 2)
    spots = render.free_spots([zoom * collages.DIAMETERS_MM[coin.name] for coin in chosen], *_COLLAGE_SIZE, rng)
    spots = collages.tilted(spots, rng.uniform(0, 40), _COLLAGE_SIZE[1])
    picture = collages.lay(collages.surface(kind, *_COLLAGE_SIZE, rng), [coin.pixels for coin in chosen], spots, rng)
    truth = np.array([(spot.x, spot.y, spot.radius) for spot in spots])
    return _labelled(chosen[0].source, search.all_rims(Pyramid(picture)), truth, [coin.name for coin in chosen])
