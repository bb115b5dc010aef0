"""Decides which candidates are dice, looking twice at any that is not plain at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot, log
from statistics import median

import cv2
import numpy as np

from engine.dice.network.finder import Candidate, find
from engine.dice.network.looks import Look, look_at
from engine.dice.network.sessions import Networks
from engine.types import Picture, Region

MOST_CANDIDATES = 80

_CERTAIN, _LIKELY, _POSSIBLE = 0.9, 0.5, 0.12
_ODD_SIZE = 1.7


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
        return [look for look in self.dice if presence(look) < _CERTAIN] + self.maybes


def survey(networks: Networks, picture: Picture, region: Region | None, die_size: float | None) -> Survey:
    candidates = _inside(region, picture, find(networks.finder, picture))
    first = [look for look in look_at(networks.reader, picture, candidates[:MOST_CANDIDATES]) if _worth_more(look)]
    plain = _apart([look for look in first if _is_plain(look)])
    unclear = [look for look in first if not any(_overlap(look, other) for other in plain)]
    second = look_at(networks.reader, picture, unclear, mirrored=True)
    looks = _apart([*plain, *map(_merged, unclear, second)])

    sizes = [look.size for look in looks if presence(look) >= _CERTAIN]
    usual = die_size or (median(sizes) if sizes else None)
    if usual:
        looks = [look for look in looks if presence(look) >= _CERTAIN or abs(log(look.size / usual)) < log(_ODD_SIZE)]
    return Survey(
        dice=[look for look in looks if presence(look) >= _LIKELY],
        maybes=[look for look in looks if _POSSIBLE <= presence(look) < _LIKELY],
        crowded=len(candidates) > MOST_CANDIDATES,
    )


def presence(look: Look) -> float:
    """The chance that it is a die, by both networks."""
    yes, no = look.die * look.heat**2, (1 - look.die) * (1 - look.heat) ** 2
    return yes / (yes + no + 1e-12)


def _inside(region: Region | None, picture: Picture, candidates: list[Candidate]) -> list[Candidate]:
    if region is None:
        return candidates
    polygon = (np.array(region) * picture.shape[1::-1]).astype(np.float32)
    return [each for each in candidates if cv2.pointPolygonTest(polygon, (each.x, each.y), False) >= 0]


def _worth_more(look: Look) -> bool:
    return presence(look) > 0.004


def _is_plain(look: Look) -> bool:
    fouls = max(look.cocked, look.stacked, look.hidden, look.blurred)
    return presence(look) > 0.995 and look.confidence > 0.999 and len(look.pips) == look.face and fouls < 0.03


def _merged(first: Look, second: Look) -> Look:
    """The better placed second look, with the doubts of both."""
    agreed = first.face == second.face
    best = second if agreed or second.confidence > first.confidence else first
    return replace(
        best,
        die=(first.die + second.die) / 2,
        confidence=(first.confidence + second.confidence) / 2 if agreed else best.confidence / 2,
        cocked=(first.cocked + second.cocked) / 2,
        stacked=(first.stacked + second.stacked) / 2,
        hidden=(first.hidden + second.hidden) / 2,
        blurred=(first.blurred + second.blurred) / 2,
        pips=first.pips if agreed and len(second.pips) != second.face else best.pips,
    )


def _apart(looks: Sequence[Look]) -> list[Look]:
    kept: list[Look] = []
    for look in sorted(looks, key=presence, reverse=True):
        if not any(_overlap(look, other) for other in kept):
            kept.append(look)
    return kept


def _overlap(one: Look, other: Look) -> bool:
    return hypot(one.x - other.x, one.y - other.y) < 0.55 * max(one.size, other.size)
