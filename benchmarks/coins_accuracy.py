"""The coin readers' accuracy, with each source of photographs left out of the fit in turn. Takes about five minutes."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import cv2
import numpy as np
from tqdm import tqdm

from benchmarks.figures import Figure, datasets
from benchmarks.support.coins import Cut, cut_out, tray_of, usual_recipe
from engine.coins import reader
from engine.coins.ellipses import Array
from engine.coins.model import CoinModel
from engine.coins.types import OTHER, US_COINS, Coin, CoinReading
from engine.coins.vq import method as vq
from engine.types import Picture
from training.coins.collages import SURFACES
from training.coins.fitting import fit, studied
from training.coins.photographs import Photograph, photographs, upright_tails

SEED = 0
_CENTS = {design.name: design.cents for design in US_COINS}
_LEAST_FOREIGN = 20
"""A source with fewer is too small for a share."""

Trial = tuple[str, Picture, Array, list[str]]
"""A kind of picture, one such, and the circles and names of its objects."""
Tally = Counter[str]
Tallies = dict[tuple[str, str], Tally]
"""By the kind of picture, and its source."""


def run() -> Iterator[Figure]:
    labelled = photographs(datasets() / "coins")
    yield from paper(labelled)
    studies, rims = studied(labelled, SEED)
    tallies: Tallies = defaultdict(Counter)
    for source in tqdm(sorted({each.source for each in labelled}), disable=None, leave=False):
        model = fit([s for s in studies if s.source != source], [r for r in rims if r.source != source], SEED)
        model = CoinModel.from_arrays(model.to_arrays())  # As it would be shipped.
        own = [each for each in labelled if each.source == source]
        for kind, picture, truth, names in chain(trials(own), collages(own, labelled)):
            tallies[kind, source].update(judge(reader.read([picture], model=model), truth, names))
            if kind == "scenes":
                tallies["usual", source].update(judge(usual_recipe(picture, np.median(truth[:, 2])), truth, names))
    yield from figures(tallies)


def trials(own: Sequence[Photograph]) -> Iterator[Trial]:
    """One source's photographs, and each object cut from its scenes."""
    rng = np.random.default_rng(SEED)
    for each in own:
        picture, truth = each.open()
        yield "scenes" if each.scene else "close-ups", picture, truth, each.names
        if each.scene:
            for name, (close_up, circle) in zip(each.names, cut_out(picture, truth, rng), strict=True):
                yield "crops", close_up, circle, [name]


def collages(own: Sequence[Photograph], labelled: Sequence[Photograph]) -> Iterator[Trial]:
    """What no source shows, made from its objects. A foreign source's are mixed with US coins of the others."""
    rng = np.random.default_rng(zlib.crc32(own[0].source.encode()))

    def picked(count: int, among: Sequence[Photograph], *, other: bool = False) -> list[Cut]:
        objects = [(each, n) for each in among for n, name in enumerate(each.names) if (name == OTHER) == other]
        chosen = [objects[number] for number in rng.integers(len(objects), size=count)]
        opened = {each: each.open() for each in {each for each, _ in chosen}}
        return [(opened[each][0], opened[each][1][n], each.names[n]) for each, n in chosen]

    if own[0].scene:
        for surface in rng.choice(SURFACES, 2, replace=False):
            yield "trays of 60", *tray_of(picked(60, own), surface, rng)
        for surface in rng.choice(SURFACES, 4, replace=False):
            yield "tilted", *tray_of(picked(10, own), surface, rng, tilt=rng.uniform(20, 40))
        for _ in range(6):
            yield "piled", *tray_of(picked(4, own), "plain", rng, pile=True)
    elif own[0].names == [OTHER]:
        scenes = [each for each in labelled if each.scene][::10]
        for _ in range(20):
            yield "mixed", *tray_of(picked(8, scenes) + picked(4, own, other=True), "plain", rng)


def matched(reading: CoinReading, truth: Array) -> tuple[list[Coin | None], list[Coin]]:
    """The coin that was found at each labelled place, and those found elsewhere."""
    spare, found = list(reading.coins), list[Coin | None]()
    for x, y, radius in truth.tolist():
        near = [coin for coin in spare if np.hypot(coin.outline.x - x, coin.outline.y - y) < 0.6 * radius]
        found.append(near[0] if near else None)
        spare = [coin for coin in spare if coin is not found[-1]]
    return found, spare


def judge(reading: CoinReading, truth: Array, names: Sequence[str]) -> Tally:
    """A coin that is not found is wrong, and so is money that is found where there is none."""
    found, spare = matched(reading, truth)
    exact = reading.cents == sum(_CENTS.get(name, 0) for name in names)
    tally = Counter(pictures=1, exact=exact, sure_totals=reading.sure, misled=reading.sure and not exact)
    tally["invented"] = sum(coin.name != OTHER for coin in spare)
    for name, coin in zip(names, found, strict=True):
        right, sure = bool(coin and coin.name == name), bool(coin and coin.sure)
        if name == OTHER:
            tally.update(others=1, sure_money=sure and not right, others_right=right)
        else:
            tally.update({"coins": 1, "right": right, "sure": sure, "sure_and_wrong": sure and not right})
            tally.update({name: 1, f"{name} right": right})
    return tally


def figures(tallies: Tallies) -> Iterator[Figure]:
    def total(*kinds: str, source: str | None = None) -> Tally:
        return sum((t for (kind, own), t in tallies.items() if kind in kinds and source in (None, own)), Tally())

    def share(name: str, tally: Tally, part: str, whole: str, **aim: float) -> Figure:
        return Figure(f"coins, {name} ({tally[part]} of {tally[whole]})", 100 * tally[part] / tally[whole], "%", **aim)

    scenes, usual, lone = total("scenes"), total("usual"), total("close-ups", "crops")
    yield share("scenes: US coins right", scenes, "right", "coins", at_least=99)
    yield share("scenes: US coins sure", scenes, "sure", "coins", at_least=95)
    yield share("scenes: totals exact", scenes, "exact", "pictures", at_least=95)
    yield share("scenes: totals sure", scenes, "sure_totals", "pictures")
    yield share("scenes: sure totals that are wrong", scenes, "misled", "sure_totals", at_most=1)
    yield share("scenes: other things named other", scenes, "others_right", "others")
    yield share("scenes, Hough circles + size ratios: US coins right", usual, "right", "coins")
    yield share("scenes, Hough circles + size ratios: totals exact", usual, "exact", "pictures")
    yield Figure("coins, scenes: errors as a share of that recipe's", 100 * _errors(scenes) / _errors(usual), "%", 50)
    for kind in ("close-ups", "crops"):
        yield share(f"{kind}: US coins right", total(kind), "right", "coins", at_least=96)
        yield share(f"{kind}: US coins sure", total(kind), "sure", "coins", at_least=90)
        for name in _CENTS:
            yield share(f"{kind}: {name} right", total(kind), f"{name} right", name, at_least=96)
    yield share("close-ups and crops: US coins sure", lone, "sure", "coins", at_least=90)
    yield share("close-ups and crops: sure totals that are wrong", lone, "misled", "sure_totals", at_most=1)
    for kind in ("trays of 60", "tilted"):
        yield share(f"collages, {kind}: US coins right", total(kind), "right", "coins")
        yield share(f"collages, {kind}: US coins sure", total(kind), "sure", "coins")
        yield share(f"collages, {kind}: totals sure and wrong", total(kind), "misled", "pictures")
    yield share("collages, one coin on another: totals sure", total("piled"), "sure_totals", "pictures", at_most=0)
    for source in sorted({source for _, source in tallies}):
        own = total("scenes", "close-ups", source=source)
        if own["coins"]:
            yield share(f"{source[:24]}: US coins right", own, "right", "coins")
        if own["others"] >= _LEAST_FOREIGN:
            yield share(f"{source[:24]}: others sure money", own, "sure_money", "others", at_most=5)
        if mixed := total("mixed", source=source):
            yield share(f"{source[:24]}: the same, laid among US coins", mixed, "sure_money", "others", at_most=5)


def paper(labelled: Sequence[Photograph]) -> Iterator[Figure]:
    """Like the paper, this trains on half of the upright tails and tests on the rest. One source has nearly all."""
    tails, rng = [(each.names[0], each.open()[0]) for each in upright_tails(labelled)], np.random.default_rng(SEED)
    codebook, tests = vq.train(tails[::2]), tails[1::2]
    turned = [(name, _turned(picture, rng.uniform(0, 360))) for name, picture in tests]
    for kind, shown in (("upright tails, where the paper got 94%", tests), ("the same tails at any rotation", turned)):
        right = sum(reader.read([picture], method="vq", codebook=codebook).names == [name] for name, picture in shown)
        yield Figure(f"coins, vq: {kind} ({right} of {len(shown)})", 100 * right / len(shown), "%")


def _turned(picture: Picture, degrees: float) -> Picture:
    size = picture.shape[1::-1]
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, 1)
    ground = np.median(picture[[0, 0, -1, -1], [0, -1, 0, -1]], axis=0).tolist()
    return np.asarray(cv2.warpAffine(picture, turn, size, borderValue=ground), np.uint8)


def _errors(tally: Tally) -> int:
    return tally["coins"] - tally["right"] + tally["invented"] + tally["others"] - tally["others_right"]
