"""The grey method from end to end."""

from dataclasses import dataclass, replace
from itertools import zip_longest
from statistics import median

import cv2
import numpy as np

from engine.dice.grey import faces
from engine.dice.grey.leftovers import leftover
from engine.dice.grey.mugca import OMEGA, XI, Clustering, mugca
from engine.dice.grey.segment import Body, Grey, Setting, Spot
from engine.dice.grey.survey import LEVELS, Survey, survey
from engine.dice.types import DiceReading, Die
from engine.pictures import shrink
from engine.types import Picture, Region

LONGEST_SIDE = 800

_LOCATING_LEVELS = 10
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
class Analysis:
    """A reading and how it came about."""

    settings: list[Setting]
    """One for each polarity that shows dice, the clearer first."""
    pips: list[Spot]
    clustering: Clustering | None
    regrouped: int
    """How many of the dice came from the pip patterns, where the clusters were no legal faces."""
    illegal: int
    """How many bodies made no legal faces either way."""
    reading: DiceReading


def version() -> str:
    return "grey-1"


def read(picture: Picture, *, count: int | None, region: Region | None, die_size: float | None) -> DiceReading:
    grey = to_grey(picture)
    scale = picture.shape[1] / grey.shape[1]
    reading = analyse(grey, Parameters(), count=count, region=region, die_size=die_size and die_size / scale).reading
    return replace(reading, dice=tuple(_scaled(die, scale) for die in reading.dice))


def locate(picture: Picture, *, count: int | None, region: Region | None, die_size: float | None) -> tuple[Die, ...]:
    """Fewer thresholds, no clustering and no checks. The count is not used, lest it conjure dice from specks."""
    grey = to_grey(picture)
    scale = picture.shape[1] / grey.shape[1]
    found = survey(grey, region, _LOCATING_LEVELS)
    bodies = _bodies(found, _choices(found, Parameters())[0], die_size and die_size / scale)
    dice = [die for _, body in bodies for die in faces.by_patterns(body)]
    return tuple(_scaled(die, scale) for die in (*dice, *faces.guess(found, dice, None)))


def to_grey(picture: Picture) -> Grey:
    """The green channel: red dice and red pips are dark in it, where in luminance they match green felt."""
    return cv2.GaussianBlur(cv2.extractChannel(shrink(picture, LONGEST_SIDE), 1), (3, 3), 0.6)


def analyse(
    grey: Grey,
    parameters: Parameters,
    *,
    count: int | None = None,
    region: Region | None = None,
    die_size: float | None = None,
) -> Analysis:
    found = survey(grey, region, LEVELS)
    attempts = []
    for settings in _choices(found, parameters):
        attempts.append(_attempt(_bodies(found, settings, die_size), settings, parameters, count))
        if not attempts[-1].illegal:
            break
    best = max(attempts, key=lambda attempt: sum(attempt.reading.faces))
    dice = list(best.reading.dice)
    reason = _doubt(found, best, count)
    if reason and parameters.threshold is None:
        dice += faces.guess(found, dice, count)
    return replace(best, reading=DiceReading(tuple(dice), reason))


def _choices(found: Survey, parameters: Parameters) -> list[list[Setting]]:
    """The settings to try, best first. Each choice has one for light dice, one for dark, or both."""
    ranked = [found.best(dark) for dark in (False, True) if parameters.dark in (None, dark)]
    ranked = sorted(filter(None, ranked), key=lambda settings: -found.score(settings[0]))
    choices = [[each or best[0] for each, best in zip(rank, ranked, strict=True)] for rank in zip_longest(*ranked)]
    if parameters.threshold is not None:
        usual = choices[0][0] if choices else Setting(0, bool(parameters.dark))
        choices = [[replace(usual, threshold=parameters.threshold)]]
    return [[replace(each, kernel=parameters.kernel or each.kernel) for each in choice] for choice in choices] or [[]]


def _bodies(found: Survey, settings: list[Setting], die_size: float | None) -> list[tuple[Setting, Body]]:
    """What the settings show of dice, less chance patches of texture, bowls, and glints within pips."""
    seen = [(setting, body) for setting in settings for body in found.dice_bodies(setting)]
    if die_size:
        seen = [pair for pair in seen if any(0.7 < size / die_size < 1.6 for size in pair[1].sizes)]
    steadiness = [found.steadiness(body, setting.dark) for setting, body in seen]
    least = max(2, 0.4 * max(steadiness, default=0))
    steady = [(levels, *pair) for levels, pair in zip(steadiness, seen, strict=True) if levels >= least]
    kept: list[tuple[Setting, Body]] = []
    for _, setting, body in sorted(steady, key=lambda each: -each[0] * len(each[2].pips) * each[2].diameter):
        alike = not kept or 0.4 < body.diameter / kept[0][1].diameter < 2.5
        bowl = any(body.is_bowl_of(other) for _, _, other in steady if other is not body)
        if alike and not bowl and not any(body.overlaps(other) for _, other in kept):
            kept.append((setting, body))
    return kept


def _attempt(
    seen: list[tuple[Setting, Body]], settings: list[Setting], parameters: Parameters, count: int | None
) -> Analysis:
    settings = [setting for setting in settings if any(setting is used for used, _ in seen)] or settings
    bodies = [body for _, body in seen]
    pips = [pip for body in bodies for pip in body.pips]
    if not 0 < len(pips) <= _MAX_PIPS:
        return Analysis(settings, pips, None, 0, len(bodies), DiceReading(()))
    clustering = mugca(
        [pip.place for pip in pips],
        count or sum(body.likely_count for body in bodies),
        omega=parameters.omega,
        xi=parameters.xi,
        least_pi=parameters.least_pi,
    )
    clusters = [[pips[i] for i in np.flatnonzero(clustering.labels == n)] for n in range(len(clustering.centres))]
    dice: list[Die] = []
    regrouped = illegal = 0
    for body in bodies:
        on_body = faces.by_clusters(body, [cluster for cluster in clusters if cluster[0] in body.pips])
        if not on_body:
            on_body = faces.by_patterns(body)
            regrouped, illegal = regrouped + len(on_body), illegal + (not on_body)
        dice += on_body
    return Analysis(settings, pips, clustering, regrouped, illegal, DiceReading(tuple(dice)))


def _doubt(found: Survey, analysis: Analysis, count: int | None) -> str | None:
    dice = analysis.reading.dice
    if analysis.illegal:
        return "some pips don't make a legal face"
    if not dice:
        return "no die stands out from the table"
    if count is not None and len(dice) != count:
        return f"made out {len(dice)} {'die' if len(dice) == 1 else 'dice'} clearly, but expected {count}"
    if any(faces.leans(found, die, [other for other in dice if other is not die]) for die in dice):
        return "a die is cocked, or seen too much from the side"
    return leftover(found.grey, dice, median(pip.diameter for pip in analysis.pips), found.region)


def _scaled(die: Die, scale: float) -> Die:
    pips = tuple((x * scale, y * scale) for x, y in die.pips)
    return replace(die, x=die.x * scale, y=die.y * scale, size=die.size * scale, pips=pips)
