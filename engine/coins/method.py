"""The default reader: find the objects, weigh each one's design, look and size, and say what is in doubt."""

import numpy as np

from engine import pictures
from engine.coins import company, evidence, objects, scale
from engine.coins.ellipses import Array, Pyramid
from engine.coins.finder import hidden
from engine.coins.model import NOT_MONEY, CoinModel
from engine.coins.objects import Found
from engine.coins.types import OTHER, Coin, CoinReading, Outline
from engine.types import Picture, Region

_SURE = 0.95
_SURE_OTHER = 0.98
_GUESS_OTHER_ALONE = 0.9
"""Short of this, the best guess is a coin: with no size to go by, the odds are very wary of foreign coins."""
_WRONG_SIZE = -4.0
_LEAST_RADIUS = 13
_WORKING_SIDE = 2560


def read(picture: Picture, model: CoinModel, *, mm_per_pixel: float | None, region: Region | None) -> CoinReading:
    pyramid, zoom = _working(picture)
    found = sorted(objects.find(pyramid, model, region), key=lambda each: (each.outline[1], each.outline[0]))
    if not found:
        return CoinReading(())
    outlines = objects.outlines(found)
    diameters_mm = np.array([design.diameter_mm for design in model.designs])
    side = max(pyramid.width, pyramid.height)
    by_size = scale.size_odds(found, diameters_mm, side, mm_per_pixel and mm_per_pixel * zoom)
    chances = company.chances(found, by_size)
    cut, piled = hidden.cut_off(pyramid, outlines), hidden.overlapping(outlines)
    coins = []
    for number, each in enumerate(found):
        fits = by_size[number, each.odds.argmax()] > _WRONG_SIZE and chances[number, NOT_MONEY] < 0.5
        trouble = _trouble(model, each, fits=fits or not by_size[number].any(), cut=cut[number], piled=piled[number])
        coins.append(_coin(model, each, chances[number], trouble, zoom, alone=not by_size[number].any()))
    sure = [n for n, coin in enumerate(coins) if coin.sure and coin.name != OTHER]
    scales = (diameters_mm[chances[:, :-1].argmax(axis=1)] / (scale.sizes(outlines) * zoom))[sure]
    return CoinReading(tuple(coins), mm_per_pixel=float(np.median(scales)) if sure else None)


def locate(picture: Picture, model: CoinModel, *, region: Region | None) -> tuple[Outline, ...]:
    pyramid, zoom = _working(picture)
    return tuple(_outline(row, zoom) for row in objects.locate(pyramid, model, region))


def verdict(chances: Array, *, alone: bool = True) -> tuple[int, bool]:
    """The number of the design to name, or NOT_MONEY, and whether that is sure."""
    if chances[NOT_MONEY] > (_GUESS_OTHER_ALONE if alone else 0.5):
        return NOT_MONEY, bool(chances[NOT_MONEY] > _SURE_OTHER)
    return int(chances[:-1].argmax()), bool(chances[:-1].max() > _SURE)


def _coin(model: CoinModel, found: Found, chances: Array, trouble: str | None, zoom: float, *, alone: bool) -> Coin:
    number, sure = verdict(chances, alone=alone)
    outline, confidence = _outline(found.outline, zoom), float(chances[number])
    # Size and colour alone can't tell a penny from two euro cents.
    sure &= number in (NOT_MONEY, evidence.MANY_FACES) or found.evidence.scores[number] > evidence.TRACE
    reason = trouble or (None if sure else _doubt(model, chances))
    if number == NOT_MONEY:
        return Coin(outline, OTHER, 0, None, confidence, reason)
    design = model.designs[number]
    return Coin(outline, design.name, design.cents, found.evidence.sides[number], confidence, reason)


def _doubt(model: CoinModel, chances: Array) -> str:
    first, second = np.argsort(-chances)[:2]
    if max(first, second) < len(model.designs) and chances[second] > 0.02:
        return f"could be a {model.designs[first].name} or a {model.designs[second].name}"
    return "unclear or unknown design"


def _trouble(model: CoinModel, found: Found, *, fits: bool, cut: bool, piled: bool) -> str | None:
    if cut:
        return "partly out of the picture"
    if piled or found.hidden:
        return "coins overlap, so spread them out"
    if not found.certain and found.outline[2] < _LEAST_RADIUS:
        return "too small to read, so move the camera closer"
    if found.certain and not fits:
        return f"looks like a {model.designs[found.odds.argmax()].name} but is not the size of one"
    return None if found.certain or found.roundness > objects.ROUND else "may not be a coin at all"


def _working(picture: Picture) -> tuple[Pyramid, float]:
    small = pictures.shrink(picture, _WORKING_SIDE)
    return Pyramid(small), max(picture.shape[:2]) / max(small.shape[:2])


def _outline(row: Array, zoom: float) -> Outline:
    x, y, radius, p, q = row.tolist()
    return Outline((x + 0.5) * zoom - 0.5, (y + 0.5) * zoom - 0.5, radius * zoom, p, q)
