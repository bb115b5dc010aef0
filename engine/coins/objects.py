"""Which of a picture's rims are objects. A rim proposes one, and the design within it has the last word."""

from dataclasses import dataclass

import numpy as np

from engine.coins import evidence, relief
from engine.coins.ellipses import Array, Pyramid, moved
from engine.coins.evidence import Evidence, Face
from engine.coins.finder import hidden, search
from engine.coins.finder.rims import Rims
from engine.coins.model import CoinModel
from engine.types import Region

ROUND = 0.5
_WORTH_A_LOOK = 0.03
_MAYBE = 0.2
_SIZE_RANGE = (0.6, 1.9)
"""Beside matched coins, what is outside this range of their sizes is clutter."""


@dataclass(frozen=True, eq=False)
class Found:
    rim: Array
    outline: Array
    """The rim, moved onto the design where one matched."""
    roundness: float
    evidence: Evidence
    odds: Array
    hidden: bool = False

    @property
    def merit(self) -> float:
        """A matched design beats all; then a coin beats the plate under it, and a washer its own hole."""
        if self.evidence.matched and self.odds.max() > 0:
            return 1e6 + float(self.evidence.scores.max())
        coin_like = self.roundness > 0.9 and self.odds.max() > -1
        return 1e5 * coin_like + 1e4 * (self.roundness > ROUND) + self.roundness**2 * float(self.outline[2])

    @property
    def certain(self) -> bool:
        return self.merit > 1e6


def rated_rims(pyramid: Pyramid, model: CoinModel, region: Region | None) -> tuple[Rims, Array]:
    """Distinct rims, best first, and the chance that each is a round object's."""
    rims = search.measured_rims(pyramid, region)
    logits = model.rim.logits(rims.measures)[:, 0]
    order = search.distinct(rims.outlines, logits)
    return rims[order], np.exp(-np.logaddexp(0, -logits[order]))


def outermost(rims: Rims, roundness: Array) -> Array:
    """The numbers of the round objects, by their rims alone."""
    round_ones = np.flatnonzero(roundness > ROUND)
    merit = roundness[round_ones] ** 2 * rims.outlines[round_ones, 2] ** 0.25
    return round_ones[search.survivors(rims.outlines[round_ones], merit)]


def find(pyramid: Pyramid, model: CoinModel, region: Region | None) -> list[Found]:
    rims, roundness = rated_rims(pyramid, model, region)

    def faces(numbers: Array) -> list[Face]:
        return [Face.of(pixels) for pixels in relief.faces(pyramid, rims.outlines[numbers])]

    def examined(numbers: Array, seen: list[Face], *, hidden: bool = False) -> list[Found]:
        gathered = evidence.gather(model, seen, mirrored=mirrored)
        return [
            Found(rim, moved(rim, each.step), chance, each, evidence.log_odds(model, each), hidden)
            for rim, chance, each in zip(rims.outlines[numbers], roundness[numbers], gathered, strict=True)
        ]

    def clear_of(found: list[Found]) -> Array:
        clear: Array = ~search.clashes(rims.outlines, outlines(found)).any(axis=1)
        return clear

    # Most rims lie within a coin, and need no look once that coin has matched.
    leaders = outermost(rims, roundness)
    seen = faces(leaders)
    mirrored = evidence.is_mirrored(model, seen)
    found = examined(leaders, seen)
    waiting = (roundness > _WORTH_A_LOOK) | search.fills_picture(pyramid, rims.outlines)
    waiting[leaders] = False
    rest = np.flatnonzero(waiting & clear_of([each for each in found if each.certain]))
    found = _chosen(found + examined(rest, faces(rest)))
    if money := [each for each in found if each.odds.max() > -1]:
        unclaimed = ~search.clashes(rims.outlines, outlines(found) * (1, 1, 0.5, 1, 1)).any(axis=1)
        glimpses = np.flatnonzero(hidden.glimpsed(rims, outlines(money)) & (unclaimed | clear_of(found)))
        glimpses = glimpses[search.survivors(rims.outlines[glimpses], roundness[glimpses])]
        found += examined(glimpses, faces(glimpses), hidden=True)
    return found


def outlines(found: list[Found]) -> Array:
    return np.array([each.outline for each in found], np.float32).reshape(-1, 5)


def _chosen(found: list[Found]) -> list[Found]:
    likely = [each for each in found if each.certain or each.roundness > (_MAYBE if each.odds.max() > -2 else ROUND)]
    kept = [likely[n] for n in search.survivors(outlines(likely), np.array([each.merit for each in likely]))]
    radii = outlines([each for each in kept if each.certain])[:, 2]
    if not len(radii):
        return kept
    least, most = _SIZE_RANGE[0] * radii.min(), _SIZE_RANGE[1] * radii.max()
    return [each for each in kept if least < each.outline[2] < most]
