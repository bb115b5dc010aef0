"""The grey method from end to end, and the checks that make a reading sure."""

import math
from dataclasses import dataclass, field, replace
from statistics import median

import cv2
import numpy as np

from engine.dice.grey import faces
from engine.dice.grey.mugca import OMEGA, XI, Clustering, mugca
from engine.dice.grey.segment import Body, Grey, Setting, Spot
from engine.dice.grey.survey import Mark, Survey, survey
from engine.dice.types import DiceReading, Die
from engine.pictures import shrink
from engine.types import Picture, Point, Region

LONGEST_SIDE = 800

_THRESHOLDS_TRIED = 4
_LOCATING_LEVELS = 8
_MAX_PIPS = 120


@dataclass(frozen=True)
class Parameters:
    """The paper's parameters. The first three are chosen from the picture where they are None."""

    threshold: int | None = None
    dark: bool | None = None
    kernel: int | None = None
    omega: float = OMEGA
    xi: float = XI
    least_pi: bool = False


@dataclass(frozen=True)
class Layer:
    """The dice of one polarity at one setting. A body that makes no legal faces has None for its dice."""

    setting: Setting
    bodies: list[Body]
    dice: list[list[Die] | None] = field(default_factory=list)


@dataclass(frozen=True)
class Analysis:
    """A reading and how it came about, in the pixels of `grey`."""

    grey: Grey
    settings: list[Setting]
    pips: list[Spot]
    clustering: Clustering | None
    reading: DiceReading


def version() -> str:
    return "grey-1"


def read(picture: Picture, *, count: int | None, region: Region | None, die_size: float | None) -> DiceReading:
    grey = to_grey(picture)
    scale = picture.shape[1] / grey.shape[1]
    reading = analyse(grey, count=count, region=region, die_size=die_size and die_size / scale).reading
    return replace(reading, dice=tuple(_scaled(die, scale) for die in reading.dice))


def locate(picture: Picture, *, count: int | None, region: Region | None, die_size: float | None) -> tuple[Die, ...]:
    return read(picture, count=count, region=region, die_size=die_size).dice


def to_grey(picture: Picture) -> Grey:
    """The green channel: red dice and red pips are dark in it, where in luminance they match green felt."""
    return cv2.GaussianBlur(cv2.extractChannel(shrink(picture, LONGEST_SIDE), 1), (3, 3), 0.6)


def analyse(
    grey: Grey,
    parameters: Parameters = Parameters(),
    *,
    count: int | None = None,
    region: Region | None = None,
    die_size: float | None = None,
) -> Analysis:
    outline = None if region is None else (np.array(region) * grey.shape[::-1]).astype(np.float32)

    def inside(place: Point) -> bool:
        return outline is None or cv2.pointPolygonTest(outline, place, False) >= 0

    found = survey(grey, lambda body: any(inside(pip[:2]) for pip in body.pips))
    polarities = (False, True) if parameters.dark is None else (parameters.dark,)
    layers = [layer for dark in polarities if (layer := _best_layer(found, dark, parameters))]
    bodies = _believable(found, layers, die_size)
    pips = [pip for body, _ in bodies for pip in body.pips]
    expected = count or sum(len(dice or [0]) for _, dice in bodies)
    clustering = None
    if 0 < len(pips) <= _MAX_PIPS:
        places = [pip[:2] for pip in pips]
        clustering = mugca(places, expected, omega=parameters.omega, xi=parameters.xi, least_pi=parameters.least_pi)
    dice = [die for _, on_body in bodies for die in on_body or ()]
    strays = [mark for mark in _strays(found, dice, pips) if inside(mark.spot[:2])]
    reason = _doubt(dice, bodies, strays, count)
    if reason and len(dice) != count:
        dice += _guesses(dice, strays, count)
    return Analysis(grey, [layer.setting for layer in layers], pips, clustering, DiceReading(tuple(dice), reason))


def _best_layer(found: Survey, dark: bool, parameters: Parameters) -> Layer | None:
    layers = []
    for setting in found.best(dark)[:_THRESHOLDS_TRIED]:
        bodies = found.dice_bodies(setting)
        layers.append(Layer(setting, bodies, [faces.dice_on(body, [list(body.pips)]) for body in bodies]))
        if all(layers[-1].dice):
            break
    return max(layers, key=lambda layer: sum(d.face for dice in layer.dice for d in dice or ()), default=None)


def _steadiness(found: Survey, dark: bool, body: Body) -> float:
    marks = [m for m in found.steady(2) if m.dark == dark]
    return median(max((len(m.sightings) for m in marks if _on(m.spot, pip)), default=0) for pip in body.pips)


def _on(spot: Spot, pip: Spot) -> bool:
    return math.dist(spot[:2], pip[:2]) < 0.5 * pip.diameter


def _believable(found: Survey, layers: list[Layer], die_size: float | None) -> list[tuple[Body, list[Die] | None]]:
    rated = [
        (_steadiness(found, layer.setting.dark, body), body, dice)
        for layer in layers
        for body, dice in zip(layer.bodies, layer.dice, strict=True)
    ]
    rated = [r for r in rated if r[0] >= max(2, 0.4 * max(s for s, _, _ in rated))]
    rated.sort(key=lambda r: -r[0] * len(r[1].pips) * (1 if r[2] else 0.3) * r[1].diameter ** 0.5)
    kept: list[tuple[Body, list[Die] | None]] = []
    for _, body, dice in rated:
        if kept and not 0.4 < body.diameter / kept[0][0].diameter < 2.5:
            continue
        if any(other.depth(body.pips[0][:2]) > 0 or body.depth(other.pips[0][:2]) > 0 for other, _ in kept):
            continue
        kept.append((body, dice))
    return kept


def _strays(found: Survey, dice: list[Die], pips: list[Spot]) -> list[Mark]:
    used = {place for die in dice for place in die.pips}
    pips = [pip for pip in pips if pip[:2] in used]
    marks = found.steady(2)
    if not pips:
        return marks
    diameter = median(pip.diameter for pip in pips)
    return [
        mark
        for mark in marks
        if 0.5 < mark.spot.diameter / diameter < 2.5 and not any(_on(mark.spot, pip) for pip in pips)
    ]


def _doubt(
    dice: list[Die], bodies: list[tuple[Body, list[Die] | None]], strays: list[Mark], count: int | None
) -> str | None:
    if not all(on_body for _, on_body in bodies):
        return "some pips don't make a legal face"
    if not dice:
        return "no die stands out from the table"
    if count is not None and len(dice) != count:
        return f"found {len(dice)} {'die' if len(dice) == 1 else 'dice'}, expected {count}"
    if any(len(mark.sightings) >= 3 for mark in strays):
        return "some spots like pips belong to no face"
    return None


def _guesses(dice: list[Die], strays: list[Mark], count: int | None) -> list[Die]:
    strays = [m for m in strays if all(math.dist(m.spot[:2], (d.x, d.y)) > 0.7 * d.size for d in dice)]
    most = max((len(mark.sightings) for mark in strays), default=0)
    lasting = [mark for mark in strays if len(mark.sightings) >= max(3, 0.45 * most)]
    guesses = [die for dark in (False, True) for die in faces.guess_dice([m.spot for m in lasting if m.dark == dark])]
    guesses.sort(key=lambda die: -die.confidence * die.face * die.size)
    return guesses if count is None else guesses[: max(0, count - len(dice))]


def _scaled(die: Die, scale: float) -> Die:
    pips = tuple((x * scale, y * scale) for x, y in die.pips)
    return replace(die, x=die.x * scale, y=die.y * scale, size=die.size * scale, pips=pips)
