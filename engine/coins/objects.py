"""Which of a picture's rims are objects. A rim proposes one, and the design within it has the last word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.coins import evidence, relief
from engine.coins.ellipses import Array, Pyramid, moved
from engine.coins.evidence import Evidence, Face
from engine.coins.finder import hidden, search
from engine.coins.finder.candidates import Band
from engine.coins.finder.rims import NONE, Rims
from engine.coins.model import CoinModel
from engine.types import Region

ROUND = 0.5
_VERY_ROUND = 0.9
_WORTH_A_LOOK = 0.03
_MAYBE = 0.2
_LESSER = 0.1
_SIZE_RANGE = (0.6, 1.9)
"""Beside matched coins, what is outside this range of their sizes is clutter."""
_TILTED = 0.045
"""The stretch of a tilt of 24 degrees."""
_FIRST_CIRCLES = 60
_PLAIN_CIRCLE = 0.6
_SAME, _TWIN = 0.1, 0.4
"""Misses, in radii, within which two rims are one fit, and two fits of one object."""


@dataclass(frozen=True, eq=False)
class Found:
    rim: Array
    outline: Array
    """The rim, moved onto the design where one matched."""
    roundness: float
    evidence: Evidence
    odds: Array
    hidden: bool = False

    @cached_property
    def certain(self) -> bool:
        return bool(self.evidence.matched and self.odds.max() > 0)

    @property
    def coin_like(self) -> bool:
        return bool(self.roundness > _VERY_ROUND and self.odds.max() > -1)

    @property
    def merit(self) -> float:
        """A matched design beats all; then a coin beats the plate under it."""
        if self.certain:
            return 1e6 + float(self.evidence.scores.max())
        return 1e5 * self.coin_like + 1e4 * (self.roundness > ROUND) + self.roundness**2 * float(self.outline[2])


def locate(pyramid: Pyramid, model: CoinModel, region: Region | None) -> Array:
    """The outlines of the round objects, by their rims alone."""
    rims, roundness = _rated(model, search.all_rims(pyramid, region))
    located: Array = rims.outlines[_outermost(rims, roundness)]
    return located


def find(pyramid: Pyramid, model: CoinModel, region: Region | None) -> list[Found]:
    hunt = _Hunt(pyramid, model)
    found = hunt.through(search.bands(pyramid, region))
    # The search is for circles, and can lose a much tilted coin in a pattern.
    tilted = np.hypot(*hunt.shape()) > _TILTED
    return hunt.through(search.bands(pyramid, region, hunt.shape())) if tilted else found


def outlines(found: Sequence[Found]) -> Array:
    return np.array([each.outline for each in found], np.float32).reshape(-1, 5)


class _Hunt:
    """Most circles lie within a coin, and need no look once that coin has matched. So the search goes in passes."""

    def __init__(self, pyramid: Pyramid, model: CoinModel) -> None:
        self.pyramid, self.model = pyramid, model
        self.found: list[Found] = []
        self.rims = self.alike = NONE
        self.mirrored = False

    def through(self, bands: Iterable[Band]) -> list[Found]:
        found: list[Found] = []
        for number, band in enumerate(bands):
            self._search(band.circles, band.votes)
            least = self._least_radius()
            # Any surface's grain has tiny circles, so they count only beside a matched coin.
            if least or number < 2:
                found = _chosen(self.found)
            elif not found:
                found = self._specks(band)
            if least > 1.05 * band.least_radius:
                break
        return found + self._hidden(found)

    def shape(self) -> Array:
        """The usual p and q of the matched coins."""
        coins = self._coins()
        return np.median(coins[:, 3:], axis=0) if len(coins) else np.zeros(2, np.float32)

    def _search(self, rough: Array, votes: Array) -> None:
        left = self._unclaimed(rough)
        self.rims += search.measured_rims(self.pyramid, rough[left], votes[left], _FIRST_CIRCLES)
        rims, roundness = _rated(self.model, self.rims)
        leaders = _outermost(rims, roundness)
        self._try(rims.outlines[leaders], roundness[leaders])

        left = self._unclaimed(rough)
        self.rims += search.measured_rims(self.pyramid, rough[left], votes[left])
        rims, roundness = _rated(self.model, self.rims)
        self._try(rims.outlines, roundness)

        # A pattern's lines or a holder can pull a rim askew, but all the coins on a table have one shape.
        left, rough = self._unclaimed(rough), np.column_stack([rough[:, :3], np.tile(self.shape(), (len(rough), 1))])
        rims, roundness = _rated(
            self.model, search.measured_rims(self.pyramid, rough[left], votes[left], keep_shape=True)
        )
        self.alike += rims
        known = search.clashes(rims.outlines, outlines(_chosen(self.found))).any(axis=1)
        self._try(rims.outlines, np.where(known, roundness.clip(None, _LESSER), roundness))

    def _least_radius(self) -> float:
        """That of the smallest known design, beside the matched coins; 0 if there are none."""
        sizes = [design.diameter_mm for design in self.model.designs]
        least = [each.outline[2] * min(sizes) / sizes[each.odds.argmax()] for each in self.found if each.certain]
        return float(min(least, default=0))

    def _coins(self) -> Array:
        return outlines([each for each in self.found if each.certain])

    def _unclaimed(self, rough: Array) -> Array:
        """Circles of a size with the matched coins, and not on or within one. One partly under a coin is left."""
        x, y, radius = self._coins().T[:3, :, None]
        sized = ((rough[:, 2] > 0.9 * _SIZE_RANGE[0] * radius) & (rough[:, 2] < _SIZE_RANGE[1] * radius)).any(axis=0)
        apart = np.hypot(rough[:, 0] - x, rough[:, 1] - y)
        left: Array = ~((apart + rough[:, 2] < 1.25 * radius) | (apart < 0.25 * radius)).any(axis=0)
        return left & sized if len(radius) else left

    def _try(self, rims: Array, roundness: Array) -> None:
        seen = np.array([each.rim for each in self.found]).reshape(-1, 5)
        new = (search.misses(rims, seen) + np.abs(rims[:, None, 3:] - seen[:, 3:]).sum(axis=2) > 0.04).all(axis=1)
        worth = (roundness > _WORTH_A_LOOK) | search.fills_picture(self.pyramid, rims)
        worth &= new & ~search.clashes(rims, self._coins()).any(axis=1)
        self.found += self._examined(rims[worth], roundness[worth])

    def _examined(self, rims: Array, roundness: Array, *, hidden: bool = False) -> list[Found]:
        if not len(rims):
            return []
        faces = [Face.of(pixels) for pixels in relief.faces(self.pyramid, rims)]
        if not len(self._coins()):
            self.mirrored = evidence.is_mirrored(self.model, faces)
        gathered = evidence.gather(self.model, faces, mirrored=self.mirrored)
        return [
            Found(rim, moved(rim, each.step), chance, each, evidence.log_odds(self.model, each), hidden)
            for rim, chance, each in zip(rims, roundness, gathered, strict=True)
        ]

    def _specks(self, band: Band) -> list[Found]:
        """Several plain circles that are too small to read are no empty tray."""
        specks = band.circles[band.votes > _PLAIN_CIRCLE][:_FIRST_CIRCLES]
        specks = specks[search.survivors(specks, -np.arange(len(specks)))]
        return self._examined(specks, np.ones(len(specks))) if len(specks) > 2 else []

    def _hidden(self, found: list[Found]) -> list[Found]:
        if not (money := outlines([each for each in found if each.odds.max() > -1])).size:
            return []
        rims, roundness = _rated(self.model, self.rims + self.alike)
        new = (search.misses(outlines(found), rims.outlines) > _TWIN).all(axis=0)
        clear = ~search.clashes(rims.outlines, outlines([each for each in found if each.odds.max() <= -1])).any(axis=1)
        glimpses = np.flatnonzero(hidden.glimpsed(rims, money) & new & clear)
        glimpses = glimpses[search.survivors(rims.outlines[glimpses], roundness[glimpses])]
        return self._examined(rims.outlines[glimpses], roundness[glimpses], hidden=True)


def _rated(model: CoinModel, rims: Rims) -> tuple[Rims, Array]:
    """Distinct rims, best first, and the chance that each is a round object's."""
    logits = model.rim.logits(rims.measures)[:, 0]
    order = np.argsort(-logits, kind="stable")
    order = order[~search.copies(rims.outlines[order], _SAME)]
    chances = np.exp(-np.logaddexp(0, -logits[order]))
    # A lesser fit of the same object, such as one that follows its shadow, counts only if a design matches in it.
    return rims[order], np.where(search.copies(rims.outlines[order], _TWIN), chances.clip(None, _LESSER), chances)


def _outermost(rims: Rims, roundness: Array) -> Array:
    round_ones = np.flatnonzero(roundness > ROUND)
    merit = roundness[round_ones] ** 2 * rims.outlines[round_ones, 2] ** 0.25
    return round_ones[search.survivors(rims.outlines[round_ones], merit)]


def _chosen(found: list[Found]) -> list[Found]:
    likely = [each for each in found if each.certain or each.roundness > (_MAYBE if each.odds.max() > -2 else ROUND)]
    rings = outlines([each for each in likely if each.roundness > _VERY_ROUND])
    likely = [each for each in likely if each.certain or not _is_hole(each.outline, rings)]
    kept = [likely[n] for n in search.survivors(outlines(likely), np.array([each.merit for each in likely]))]
    radii = outlines([each for each in kept if each.certain])[:, 2]
    if not len(radii):
        return kept
    least, most = _SIZE_RANGE[0] * radii.min(), _SIZE_RANGE[1] * radii.max()
    return [each for each in kept if least < each.outline[2] < most]


def _is_hole(outline: Array, rings: Array) -> bool:
    """A washer's hole, or the core of a coin of two metals."""
    centred = np.hypot(*(rings[:, :2] - outline[:2]).T) < 0.1 * rings[:, 2]
    return bool((centred & (outline[2] < 0.8 * rings[:, 2]) & (outline[2] > 0.3 * rings[:, 2])).any())
