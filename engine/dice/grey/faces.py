"""From pips to faces: a grouping stands only if its patterns are legal and fill the dice's outline."""

import math
from collections.abc import Sequence
from itertools import permutations
from statistics import median

import numpy as np

from engine.dice import patterns
from engine.dice.grey.segment import PIP_SHARE, USUAL_PIP_SHARE, Body, Spot
from engine.dice.grey.survey import Survey
from engine.dice.patterns import Fit
from engine.dice.types import Die
from engine.types import Point

_PITCH_SHARE = (0.16, 0.34)
_LEAST_DEPTH = 0.34
"""How near a face's centre can be to the outline, in sides. A corner pip is at about 0.24."""
_GREATEST_REACH = 0.95
"""How far the outline can be from the nearest centre, in sides. A square's corner is at 0.71."""
_OWN_FACE = 0.55
"""No part of another die is this near a face's centre, in sides. The gap where four dice meet has pips nearer."""
_MOST_OUTLINE = 1.9
_MOST_LEAN = 0.15
"""In sides: half the sine of the angle between the face and the camera, here 17 degrees."""
_GUESSED, _ILLEGAL = 0.5, 0.1
"""The confidence of a face with no outline, and of pips that make no face."""
_MAX_PIPS, _MAX_GUESSED_PIPS = 90, 24


def by_clusters(body: Body, clusters: list[list[Spot]]) -> list[Die]:
    """The body's dice as these clusters group its pips; none if that is not legal, or if fewer dice would be."""
    if {pip for cluster in clusters for pip in cluster} != set(body.pips):
        return []
    if any(_dice(body, _separate(body, count)) for count in body.counts if count < len(clusters)):
        return []
    return _dice(body, [patterns.fit(_places(cluster)) for cluster in clusters])


def by_patterns(body: Body) -> list[Die]:
    """The fewest dice whose pip patterns account for the body; none if no number does."""
    return next((dice for count in body.counts if (dice := _dice(body, _separate(body, count)))), [])


def leans(found: Survey, die: Die, others: list[Die]) -> bool:
    """Whether, at thresholds that take in its sides, a lone die's face is well off the middle of its outline."""
    offsets = [
        math.dist(body.middle, (die.x, die.y))
        for bodies in found.views.values()
        for body in bodies
        if body.like_dice and body.area < _MOST_OUTLINE * die.size**2 and body.depth((die.x, die.y)) > 0
        if all(body.depth((other.x, other.y)) < 0 for other in others)
    ]
    # At the one threshold nearest the table's own grey, patches of cloth cling to any die.
    return sum(offset > _MOST_LEAN * die.size for offset in offsets) > 1


def guess(found: Survey, dice: list[Die], count: int | None) -> list[Die]:
    """More dice for an unsure reading, from lasting spots that have no outline to check them by."""
    marks = [
        mark
        for mark in found.steady(0.18 * found.levels)
        if found.inside(mark.spot)
        and all(math.dist(mark.spot.place, (die.x, die.y)) > 0.7 * die.size for die in dice)
        and (not dice or any(PIP_SHARE[0] < mark.spot.diameter / die.size < PIP_SHARE[1] for die in dice))
    ]
    least = 0.45 * max((len(mark.sightings) for mark in marks), default=0)
    lasting = [[m.spot for m in marks if m.dark == dark and len(m.sightings) >= least] for dark in (False, True)]
    guesses = [die for spots in lasting for group in _neighbours(spots[:_MAX_PIPS]) for die in _guess_group(group)]
    guesses.sort(key=lambda die: -die.confidence * die.face**2 * die.size)
    # Any one or two specks are a legal face, so they count only beside a die that is better attested.
    attested = dice or [die for die in guesses if die.face > 2 and die.confidence == _GUESSED][:1]
    if count is None and not attested:
        return []
    guesses = [die for die in guesses if not attested or any(0.55 < die.size / known.size < 1.8 for known in attested)]
    return guesses if count is None else guesses[: max(0, count - len(dice))]


def _guess_group(pips: list[Spot]) -> list[Die]:
    size = median(pip.diameter for pip in pips) / USUAL_PIP_SHARE
    whole = patterns.fit(_places(pips))
    fits = [whole] if whole.legal else None
    if not fits and len(pips) <= _MAX_GUESSED_PIPS:
        fits = patterns.separate(_places(pips), size)
    fits = fits or [patterns.fit(_places(sorted(pips, key=lambda pip: -pip.diameter)[:6]))]
    return [Die(*fit.centre, size, fit.face, _GUESSED if fit.legal else _ILLEGAL, fit.pips) for fit in fits]


def _neighbours(pips: list[Spot]) -> list[list[Spot]]:
    """Chains of like pips no further apart than a two's."""
    groups: list[list[Spot]] = []
    for pip in pips:
        near = [group for group in groups if any(_could_share_a_face(pip, other) for other in group)]
        groups = [group for group in groups if group not in near] + [[pip, *(p for group in near for p in group)]]
    return groups


def _could_share_a_face(one: Spot, other: Spot) -> bool:
    smaller, larger = sorted((one.diameter, other.diameter))
    return larger < 1.6 * smaller and math.dist(one.place, other.place) < 0.85 * larger / USUAL_PIP_SHARE


def _separate(body: Body, count: int) -> list[Fit]:
    size, places = math.sqrt(body.area / count), _places(body.pips)
    if count == 1:
        return [patterns.fit(places)]
    fits = patterns.separate(places, size, allowed=lambda centre: body.depth(centre) >= _LEAST_DEPTH * size)
    return fits if fits and len(fits) == count else []


def _dice(body: Body, fits: list[Fit]) -> list[Die]:
    if not _fills(body, fits):
        return []
    return [Die(*fit.centre, math.sqrt(body.area / len(fits)), fit.face, 1 - fit.error, fit.pips) for fit in fits]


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
        and all(_apart(one, other, size) for one, other in permutations(fits, 2))
        and all(body.depth(corner) > 0 for fit in fits for corner in _empty_corners(fit, 1.2))
    )


def _apart(one: Fit, other: Fit, size: float) -> bool:
    nearest = min(math.dist(one.centre, place) for place in (*other.pips, *_empty_corners(other, 1.6)))
    return math.dist(one.centre, other.centre) >= patterns.CLOSEST * size and nearest >= _OWN_FACE * size


def _empty_corners(fit: Fit, reach: float) -> list[Point]:
    """The other diagonal of a two or a three, `reach` times as long. Two ones, or half a six, have no room for it."""
    x, y = fit.centre
    return [(x + reach * (y - py), y + reach * (px - x)) for px, py in fit.pips if fit.face <= 3]


def _places(pips: Sequence[Spot]) -> list[Point]:
    return [pip.place for pip in pips]
