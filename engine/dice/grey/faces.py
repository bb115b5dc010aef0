"""From pips to faces: a grouping stands only if its patterns are legal and fill the dice's outline."""

import math
from itertools import combinations

import numpy as np

from engine.dice import patterns
from engine.dice.grey.segment import Body, Spot
from engine.dice.patterns import Fit
from engine.dice.types import Die

_PITCH_SHARE = (0.16, 0.34)
_LEAST_DEPTH = 0.34
"""How near a face's centre can be to the outline, in sides. A corner pip is at about 0.24."""
_GREATEST_REACH = 0.95
"""How far the outline can be from the nearest centre, in sides. A square's corner is at 0.71."""
_PIP_SHARE = 0.2
_MAX_PIPS = 90


def dice_on(body: Body, clusters: list[list[Spot]]) -> list[Die] | None:
    """The body's dice: as these clusters group its pips if that is legal, else as the pip patterns do."""
    fits = [patterns.fit(_places(cluster)) for cluster in clusters]
    if not _fills(body, fits):
        ways = [way for count in body.counts if (way := _separate(body, count))]
        if len(ways) != 1:
            return None
        fits = ways[0]
    return [_die(fit, math.sqrt(body.area / len(fits)), 1 - fit.error) for fit in fits]


def guess_dice(pips: list[Spot]) -> list[Die]:
    """A best guess from pips with no outline to check it by."""
    dice = []
    for group in _neighbours(pips[:_MAX_PIPS]):
        size = float(np.median([pip.diameter for pip in group])) / _PIP_SHARE
        whole = patterns.fit(_places(group))
        fits = [whole] if whole.legal else patterns.separate(_places(group), size)
        fits = fits or [patterns.fit(_places(sorted(group, key=lambda pip: -pip.diameter)[:6]))]
        dice += [_die(fit, size, 0.5 if fit.legal else 0.1) for fit in fits]
    return dice


def _neighbours(pips: list[Spot]) -> list[list[Spot]]:
    """Chains of like pips no further apart than a two's."""
    groups: list[list[Spot]] = []
    for pip in pips:
        near = [group for group in groups if any(_could_share_a_face(pip, other) for other in group)]
        groups = [group for group in groups if group not in near] + [[pip, *(p for group in near for p in group)]]
    return groups


def _could_share_a_face(one: Spot, other: Spot) -> bool:
    smaller, larger = sorted((one.diameter, other.diameter))
    return larger < 1.6 * smaller and math.dist(one[:2], other[:2]) < 0.85 * larger / _PIP_SHARE


def _separate(body: Body, count: int) -> list[Fit] | None:
    size = math.sqrt(body.area / count)
    places = _places(list(body.pips))
    fits: list[Fit] | None = [patterns.fit(places)]
    if count > 1:
        fits = patterns.separate(places, size, allowed=lambda centre: body.depth(centre) >= _LEAST_DEPTH * size)
    return fits if fits and len(fits) == count and _fills(body, fits) else None


def _fills(body: Body, fits: list[Fit]) -> bool:
    if len(fits) not in body.counts or not all(fit.legal for fit in fits):
        return False
    size = math.sqrt(body.area / len(fits))
    centres = np.array([fit.centre for fit in fits])
    reach = np.linalg.norm(body.outline - centres, axis=2).min(axis=1).max()
    return (
        reach <= _GREATEST_REACH * size
        and all(body.depth(fit.centre) >= _LEAST_DEPTH * size for fit in fits)
        and all(_PITCH_SHARE[0] <= fit.pitch / size <= _PITCH_SHARE[1] for fit in fits if fit.face > 1)
        and all(math.dist(a.centre, b.centre) >= patterns.CLOSEST * size for a, b in combinations(fits, 2))
    )


def _places(pips: list[Spot]) -> list[tuple[float, float]]:
    return [(pip.x, pip.y) for pip in pips]


def _die(fit: Fit, size: float, confidence: float) -> Die:
    return Die(*fit.centre, size, fit.face, confidence, fit.pips)
