"""The six pip patterns, and fitting pips to them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.types import Point

Points = NDArray[np.float64]

_CORNERS = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
PATTERNS: dict[int, Points] = {
    face: np.array(pips, float)
    for face, pips in {
        1: [(0, 0)],
        2: [(-1, -1), (1, 1)],
        3: [(-1, -1), (1, 1), (0, 0)],
        4: _CORNERS,
        5: [*_CORNERS, (0, 0)],
        6: [(-1, -1), (1, -1), (1, 0), (1, 1), (-1, 1), (-1, 0)],
    }.items()
}
"""Each face's pips in pitches from its centre: the outer ones in order of angle, then the middle one."""

PITCH = 0.26
"""A usual die's pitch, as a share of its side."""

MAX_ERROR = 0.25
MAX_STRETCH = 1.75
NARROWEST_SIX = 1.6
"""Many dice set a six's two rows this much closer than their length."""
CLOSEST = 0.75
"""How near the centres of two dice can seem, in sides; under 1 because views are tilted and sizes estimated."""

_MAX_STEPS = 400
_SOLVERS = {face: np.linalg.pinv(PATTERNS[face]) for face in (4, 5, 6)}


@dataclass(frozen=True)
class Fit:
    """Pips set against the pattern of as many."""

    pips: tuple[Point, ...]
    centre: Point
    pitch: float = 0.0
    """From the centre to a row of pips, in pixels. A one has none."""
    error: float = 0.0
    """The worst pip's distance from its place, in pitches."""
    stretch: float = 1.0
    """How much longer than wide the pattern is seen, as by a tilted camera."""

    @property
    def face(self) -> int:
        return len(self.pips)

    @property
    def legal(self) -> bool:
        most_stretch = MAX_STRETCH * (NARROWEST_SIX if self.face == 6 else 1)
        return self.face in PATTERNS and self.error <= MAX_ERROR and self.stretch <= most_stretch


def fit(pips: ArrayLike) -> Fit:
    """Fit one or more (x, y) pips, in any order, at any turn and scale. Any one or two pips are legal."""
    points = np.asarray(pips, float).reshape(-1, 2)
    face, middle = len(points), points.mean(axis=0)
    places, centre = tuple((x, y) for x, y in points.tolist()), (float(middle[0]), float(middle[1]))
    if face == 1:
        return Fit(places, centre)
    offsets = points - middle
    if face not in PATTERNS or not offsets.any():
        return Fit(places, centre, error=math.inf)
    offsets = offsets[np.argsort(-np.hypot(*offsets.T))]
    outer, inner = offsets[: face - face % 2], offsets[face - face % 2 :]
    if face <= 3:
        pitch = math.dist(outer[0], outer[1]) / math.sqrt(8)
        error = math.dist(inner[0], outer.mean(axis=0)) / pitch if face == 3 else 0.0
        return Fit(places, centre, pitch, error)
    outer = outer[np.argsort(np.arctan2(outer[:, 1], outer[:, 0]))]
    turns = [np.concatenate([outer[turn:], outer[:turn], inner]) for turn in range(3 if face == 6 else 1)]
    return min((_affine_fit(places, centre, ordered) for ordered in turns), key=lambda found: found.error)


def separate(pips: ArrayLike, size: float, *, allowed: Callable[[Point], bool] = lambda _: True) -> list[Fit] | None:
    """Share out all the pips among the fewest dice of about this side that don't overlap, or None if none do.

    `allowed` says whether a die may have its centre at a place.
    """
    points = np.asarray(pips, float).reshape(-1, 2)
    options = [
        (members, found) for members, found in _candidates(points, size) if found.legal and allowed(found.centre)
    ]
    options.sort(key=lambda option: -option[1].face)
    best: list[Fit] | None = None
    least, steps = math.inf, 0

    def cover(left: frozenset[int], open_: list[tuple[frozenset[int], Fit]], chosen: list[Fit], cost: float) -> None:
        nonlocal best, least, steps
        steps += 1
        if cost + math.ceil(len(left) / 6) >= least or steps > _MAX_STEPS:
            return
        if not left:
            best, least = chosen, cost
            return
        hardest = min(left, key=lambda pip: sum(pip in members for members, _ in open_))
        for members, found in open_:
            if hardest in members:
                rest = [
                    (others, other)
                    for others, other in open_
                    if members.isdisjoint(others) and math.dist(found.centre, other.centre) >= CLOSEST * size
                ]
                misfit = found.error + (abs(math.log(found.pitch / (PITCH * size))) if found.pitch else 0)
                cover(left - members, rest, [*chosen, found], cost + 1 + misfit / 2)

    cover(frozenset(range(len(points))), options, [], 0)
    return best if steps <= _MAX_STEPS else None


def _affine_fit(places: tuple[Point, ...], centre: Point, ordered: Points) -> Fit:
    axes = _SOLVERS[len(ordered)] @ ordered
    (a, b), (c, d) = axes.tolist()
    turning, mirroring = math.hypot(a + d, b - c), math.hypot(a - d, b + c)
    longest, shortest = (turning + mirroring) / 2, abs(turning - mirroring) / 2
    if shortest < 1e-9:
        return Fit(places, centre, error=math.inf)
    pitch = math.sqrt(longest * shortest)
    error = float(np.hypot(*(PATTERNS[len(ordered)] @ axes - ordered).T).max()) / pitch
    return Fit(places, centre, pitch, error, longest / shortest)


def _candidates(points: Points, size: float) -> Iterator[tuple[frozenset[int], Fit]]:
    """Every face but the one has two pips on a diagonal, so each such pair proposes where the rest would be."""
    spots = points[:, 0] + 1j * points[:, 1]
    groups = {frozenset([pip]) for pip in range(len(spots))}
    for first, last in combinations(range(len(spots)), 2):
        centre, half = (spots[first] + spots[last]) / 2, (spots[last] - spots[first]) / 2
        pitch = abs(half) / math.sqrt(2)
        if not 0.65 <= pitch / (PITCH * size) <= 1.3:
            continue
        # The middle, the two other corners, and the sides' middles one way and the other.
        places = centre + half * np.array([0, 1j, -1j, 0.5 + 0.5j, -0.5 - 0.5j, 0.5 - 0.5j, -0.5 + 0.5j])
        distances = np.abs(places[:, None] - spots)
        nearest, near = distances.argmin(axis=1).tolist(), (distances.min(axis=1) < 0.65 * pitch).tolist()
        for needed in ((), (0,), (1, 2), (0, 1, 2), (1, 2, 3, 4), (1, 2, 5, 6)):
            if all(near[place] for place in needed):
                groups.add(frozenset([first, last, *(nearest[place] for place in needed)]))
    for group in sorted(groups, key=sorted):
        yield group, fit(points[sorted(group)])
