"""From a rough circle to the ellipse of a rim, with measures of how much of a rim it is."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import cv2
import numpy as np

from engine.coins.ellipses import Array, Pyramid, moved, points, polar_grid

RAYS = 64
_WIDE = (0.7, 1.3, 17, 32)
_NARROW = (0.84, 1.16, 17, RAYS)
_SUM = np.ones((1, 3), np.float32)
_MAX_STRETCH = 0.22
"""A tilt of 50 degrees."""


@dataclass(frozen=True)
class Rims:
    outlines: Array
    support: Array
    """outlines x rays, from 0 to 1: whether an edge runs along the outline there."""
    shown: Array
    """outlines x rays: whether that part is in the picture."""
    measures: Array

    def __getitem__(self, which: Array) -> "Rims":
        return Rims(self.outlines[which], self.support[which], self.shown[which], self.measures[which])

    def __add__(self, more: "Rims") -> "Rims":
        return Rims(*map(np.concatenate, zip(vars(self).values(), vars(more).values(), strict=True)))


NONE = Rims(np.empty((0, 5), "f"), np.empty((0, RAYS), "f"), np.empty((0, RAYS), bool), np.empty((0, 19), "f"))


def snap(pyramid: Pyramid, rough: Array, *, keep_shape: bool = False) -> tuple[Array, Array]:
    """The best of a fixed set of ellipses near each circle, and how well edges line up along it."""
    strength, along = _edges(pyramid.sample(rough, polar_grid(*_WIDE), 14), _WIDE)
    steps, paths = _nearby(keep_shape)
    evidence = (along * np.sqrt(strength / (strength.mean(axis=(1, 2), keepdims=True) + 1))).reshape(len(rough), -1)
    best = (evidence @ paths).argmax(axis=1)
    return moved(rough, steps[best]), np.einsum("nk,kn->n", along.reshape(len(rough), -1), paths[:, best])


def fit(pyramid: Pyramid, outlines: Array, *, keep_shape: bool = False) -> Rims:
    """Pull each outline onto the edges near it, ignoring the rays that stray."""
    strip = pyramid.sample(outlines, polar_grid(*_NARROW), 28)
    strength, along = _edges(strip, _NARROW)
    offsets, basis = _offsets(_NARROW), _basis(RAYS)
    crisp = np.maximum(strength - _surroundings(strength.shape[1]) @ strength, 0)
    evidence = along**2 * crisp / (crisp.max(axis=1, keepdims=True) + 1)
    steps = np.zeros((len(outlines), 5), np.float32)
    stiffness = np.diag(np.array([0.1] * 3 + [1e3 if keep_shape else 0.5] * 2, np.float32))
    for width in (0.04, 0.03, 0.02, 0.02):
        near = evidence * np.exp(-0.5 / width**2 * (offsets[:, None] - (steps @ basis.T)[:, None]) ** 2)
        weight, pull = near.sum(axis=1), offsets @ near
        normal = (basis.T * weight[:, None]) @ basis + stiffness
        steps = np.linalg.solve(normal, (pull @ basis)[..., None])[..., 0]
    fitted = moved(outlines, steps.clip(-0.15, 0.15))
    fitted[:, 3:] = fitted[:, 3:].clip(-_MAX_STRETCH, _MAX_STRETCH)
    x, y = points(fitted, polar_grid(1.02, 1.02, 1, RAYS))
    return _measured(fitted, strip, strength, along, steps @ basis.T, pyramid.shows(x, y)[:, 0])


def _measured(outlines: Array, strip: Array, strength: Array, along: Array, path: Array, shown: Array) -> Rims:
    offsets = _offsets(_NARROW)
    ring = np.rint((path - offsets[0]) / (offsets[1] - offsets[0])).astype(int).clip(1, len(offsets) - 2)
    rows, rays = np.arange(len(outlines))[:, None], np.arange(RAYS)
    rim, lined = strength[rows, ring, rays], along[rows, ring, rays]
    support = lined * np.minimum(1, 1.5 * rim / (strength.max(axis=1) + 1)) * shown
    share = shown / np.maximum(shown.sum(axis=1, keepdims=True), 1)
    arcs = np.sort((support + 0.6 * ~shown).reshape(-1, 8, RAYS // 8).mean(axis=2), axis=1)
    inside, outside = strip[:, 2].astype(np.float32), strip[:, -2].astype(np.float32)
    step = inside - outside
    usual_step = np.einsum("nr,nrc->nc", share, step)
    measures = [
        *((values * share).sum(axis=1) for values in (support, lined, support > 0.5, along[:, :4].mean(axis=1))),
        *((values * share).sum(axis=1) for values in (along[:, -3:].mean(axis=1), np.log1p(rim))),
        *(np.log1p(part).mean(axis=(1, 2)) for part in (strength[:, :4], strength[:, -3:])),
        *arcs[:, [0, 1, 3, 7]].T,
        np.linalg.norm(usual_step, axis=1) / ((np.linalg.norm(step, axis=2) * share).sum(axis=1) + 1),
        np.log1p(inside.std(axis=1).mean(axis=1)),
        np.hypot(outlines[:, 3], outlines[:, 4]),
        shown.mean(axis=1),
    ]
    return Rims(outlines, support, shown, np.column_stack(measures).astype(np.float32))


def _edges(strip: Array, grid: tuple[float, float, int, int]) -> tuple[Array, Array]:
    """Between each two rings: the step in colour outwards, and from 0 to 1 how truly the edge runs round."""
    inner, outer, rings, rays = grid
    pixels = strip.astype(np.float32)
    outward = pixels[:, 1:] - pixels[:, :-1]
    between = pixels[:, 1:] + pixels[:, :-1]
    onward = np.roll(between, 1, axis=2) - between
    across, around = (
        cv2.transform((part * part).reshape(-1, rays, 3), _SUM).reshape(part.shape[:3]) for part in (outward, onward)
    )
    # Rays are too far apart to give a true slope, so the step between them counts for more than its length warrants.
    around = (around + np.roll(around, -1, axis=2)) * ((outer - inner) / (rings - 1) * rays / (2 * np.pi)) ** 2 / 2
    return np.sqrt(across), across / (across + around + 6)


def _offsets(grid: tuple[float, float, int, int]) -> Array:
    radii = np.linspace(*grid[:3], dtype=np.float32)
    offsets: Array = (radii[1:] + radii[:-1]) / 2 - 1
    return offsets


@cache
def _surroundings(rings: int) -> Array:
    """Takes away most of a slow slope, so that a rim wins over the edge of its shadow."""
    near = np.exp(-0.5 * (np.subtract.outer(np.arange(rings), np.arange(rings)) / 2.5) ** 2)
    return np.asarray(0.8 * near / near.sum(axis=1, keepdims=True), np.float32)


@cache
def _basis(rays: int) -> Array:
    """How each number of a small step moves the outline along each ray."""
    angle = np.arange(rays, dtype=np.float32) * np.float32(2 * np.pi / rays)
    return np.column_stack([np.cos(angle), np.sin(angle), np.ones_like(angle), np.cos(2 * angle), np.sin(2 * angle)])


@cache
def _nearby(keep_shape: bool) -> tuple[Array, Array]:
    """The steps to try, and for each the weights that average the wide strip along it."""
    shifts = [(x, y) for x, y in product(np.arange(-2, 3) * 0.05, repeat=2) if np.hypot(x, y) < 0.12]
    rounds = ((0.0, 1), (0.05, 6), (0.1, 12), (0.155, 14))[: 1 if keep_shape else None]
    shapes = [size * np.exp(2j * np.pi * turn / turns) for size, turns in rounds for turn in range(turns)]
    tried = product(shifts, np.arange(-3, 4) * 0.045, shapes)
    steps = np.array([(x, y, grow, shape.real, shape.imag) for (x, y), grow, shape in tried], np.float32)
    offsets = _offsets(_WIDE)
    miss = np.abs(offsets[:, None, None] - _basis(_WIDE[3]) @ steps.T) / (offsets[1] - offsets[0])
    plain = 1 - 0.8 * np.hypot(steps[:, 3], steps[:, 4])
    return steps, (np.maximum(0, 1 - miss) * plain / _WIDE[3]).reshape(-1, len(steps))
