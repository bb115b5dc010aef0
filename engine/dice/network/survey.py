"""Decides which candidates are dice, looking twice at any that is not plain at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import dist, hypot, log

import cv2
import numpy as np

from engine.dice.network.crop import true_side
from engine.dice.network.finder import Candidate, find
from engine.dice.network.looks import Look, look_at
from engine.dice.network.sessions import Networks
from engine.types import Picture, Region

MOST_CANDIDATES = 120
_LEADING = 16

# Log odds that something is a die.
_PLAIN, _CERTAIN, _FIRM, _LIKELY, _POSSIBLE, _HOPELESS = 6, 5.5, 4, 2, -2, -4

_USUAL_SPREAD = log(1.4)
_ODD_SIZE_COST = 14
_TOO_ODD = 0.3
_WARM = 0.65
_SIDE_TURN = 0.3
"""How differently a side face rises from its die's top, at least."""
_BODY = 0.7
"""How far from a die's middle its side faces lie, in sides."""


@dataclass(frozen=True)
class Survey:
    dice: list[Look]
    """The most certain first."""
    maybes: list[Look]
    """What is probably no die, but could be one."""
    crowded: bool = False
    """There were too many candidates to look at them all."""

    @property
    def doubtful(self) -> list[Look]:
        return [look for look in self.dice if look.odds < _CERTAIN] + self.maybes


def survey(networks: Networks, picture: Picture, region: Region | None, die_size: float | None) -> Survey:
    candidates = _inside(region, picture, find(networks.finder, picture))
    leading = [each for rank, each in enumerate(candidates[:_LEADING]) if _leads(each, candidates[:rank])]
    first = look_at(networks.reader, picture, leading)
    plain = [look for look in first if _is_plain(look)]
    sizes = _sure_sizes(first) + ([die_size] if die_size else [])
    # Coarse cloth gives hundreds of faint candidates, nearly all much smaller than the dice on it.
    rest = [
        each
        for each in candidates
        if _oddness(each, sizes) < _TOO_ODD and each not in leading and not any(_overlap(each, die) for die in plain)
    ]
    first += look_at(networks.reader, picture, rest[:MOST_CANDIDATES])
    plain = _apart([look for look in first if _is_plain(look)])
    unclear = [
        look
        for look in first
        if (_sized(look, sizes).odds > _HOPELESS or _may_be_two(look))
        and not any(_overlap(look, other) for other in plain)
    ]
    second = look_at(networks.reader, picture, unclear, mirrored=True)
    looks = _apart([*plain, *map(_merged, unclear, second)])
    sizes += _sure_sizes(looks)
    sizes = sizes or [look.size for look in looks[:1] if look.odds > _LIKELY]
    looks = _apart([_sized(look, sizes) for look in looks])
    looks = [look for look in looks if not any(_is_side_face(look, die) for die in looks)]
    return Survey(
        dice=[look for look in looks if _is_die(look)],
        maybes=[look for look in looks if (look.odds >= _POSSIBLE or _may_be_two(look)) and not _is_die(look)],
        crowded=len(rest) > MOST_CANDIDATES,
    )


def _inside(region: Region | None, picture: Picture, candidates: list[Candidate]) -> list[Candidate]:
    if region is None:
        return candidates
    polygon = (np.array(region) * picture.shape[1::-1]).astype(np.float32)
    return [each for each in candidates if cv2.pointPolygonTest(polygon, (each.x, each.y), False) >= 0]


def _leads(candidate: Candidate, likelier: Sequence[Candidate]) -> bool:
    return candidate.heat > _WARM and not any(_overlap(candidate, other) for other in likelier)


def _is_die(look: Look) -> bool:
    """The edge of any chip could be a die that is nearly all covered."""
    return look.odds >= (_FIRM if look.hidden > 0.9 else 0)


def _is_plain(look: Look) -> bool:
    is_fair = max(look.cocked, look.hidden, look.blurred) < 0.05
    return look.odds > _PLAIN and look.confidence > 0.998 and len(look.pips) == look.face and is_fair


def _sure_sizes(looks: Sequence[Look]) -> list[float]:
    return [look.size for look in looks if look.odds > _PLAIN and len(look.pips) == look.face > 1]


def _sized(look: Look, sizes: Sequence[float]) -> Look:
    """Less likely a die, the further it is in size from all that surely are. A crumb or a letter can pass for a one."""
    cost = _ODD_SIZE_COST * (2 if look.face == 1 else 1) * max(0, _oddness(look, sizes))
    return replace(look, odds=look.odds - cost) if cost else look


def _may_be_two(look: Look) -> bool:
    """Too many pips for one die may be two that were not told apart."""
    return look.heat > _WARM and len(look.pips) > 6


def _oddness(place: Candidate | Look, sizes: Sequence[float]) -> float:
    return min((abs(log(place.size / size)) for size in sizes), default=0) - _USUAL_SPREAD


def _is_side_face(look: Look, die: Look) -> bool:
    """It lies where that likelier die's own body is, and would have to lean quite another way to be a die itself."""
    if die.odds < max(_LIKELY, look.odds + 2) or dist(look.rise, die.rise) < _SIDE_TURN:
        return False
    side = true_side(die.size, die.rise)
    middle = (die.x - die.rise[0] * side / 2, die.y - die.rise[1] * side / 2)
    return dist((look.x, look.y), middle) < _BODY * side


def _merged(first: Look, second: Look) -> Look:
    """The better placed second look, with the doubts of both."""
    agreed = first.face == second.face
    best = second if agreed or second.confidence > first.confidence else first
    return replace(
        best,
        odds=(first.odds + second.odds) / 2,
        confidence=(first.confidence + second.confidence) / 2 if agreed else best.confidence / 2,
        cocked=(first.cocked + second.cocked) / 2,
        hidden=(first.hidden + second.hidden) / 2,
        blurred=(first.blurred + second.blurred) / 2,
        pips=first.pips if agreed and len(second.pips) != second.face else best.pips,
    )


def _apart(looks: Sequence[Look]) -> list[Look]:
    kept: list[Look] = []
    for look in sorted(looks, key=lambda look: -look.odds):
        if not any(_overlap(look, other) for other in kept):
            kept.append(look)
    return kept


def _overlap(one: Candidate | Look, other: Candidate | Look) -> bool:
    return hypot(one.x - other.x, one.y - other.y) < 0.55 * max(one.size, other.size)
