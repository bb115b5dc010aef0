"""Every reason not to be sure of a reading."""

from collections.abc import Sequence
from math import dist

import numpy as np

from engine.dice import patterns
from engine.dice.network.looks import Look
from engine.dice.network.survey import Survey
from engine.types import Picture

DARK = 40
"""The grey level that something on a die must reach."""

_LEAST_CONFIDENCE = {1: 0.995, 2: 0.97, 3: 0.97, 4: 0.93, 5: 0.93, 6: 0.88}
"""By face. The more pips, the harder it is for the second witness to agree by chance."""
_COCKED, _STACKED, _HIDDEN, _BLURRED = 0.3, 0.8, 0.2, 0.5
_STACKED_THOUGH_ALL_FOUND = 0.99
"""A stack nearly always hides a die, so a count that is met speaks against one."""
_MOST_LEAN = 0.25
_EDGE = 0.45
_MOST_STRETCH = 3


def doubt(found: Survey, picture: Picture, count: int | None) -> str | None:
    """The first reason that holds, the most telling first."""
    dice = found.dice
    if not dice:
        return "the picture is too dark" if picture[::8, ::8].max() < DARK else "no dice were found"
    if any(die.brightest < DARK for die in dice):
        return "the picture is too dark"
    if any(die.blurred > _BLURRED for die in dice):
        return "the picture is blurred"
    if any(_is_cut_off(die, picture) for die in dice):
        return "a die is cut off by the edge of the picture"
    if count is not None and len(dice) != count:
        return f"found {len(dice)} {'die' if len(dice) == 1 else 'dice'}, but expected {count}"
    if any(die.stacked > (_STACKED_THOUGH_ALL_FOUND if count else _STACKED) for die in dice):
        return "a die may be stacked on another"
    if any(die.hidden > _HIDDEN for die in dice):
        return "a die is partly covered, or lost in glare"
    if any(die.cocked > _COCKED for die in dice) or lean(dice, picture) > _MOST_LEAN:
        return "a die may be cocked"
    if found.doubtful or found.crowded:
        return "something on the table may or may not be a die"
    if any(die.confidence < _LEAST_CONFIDENCE[die.face] for die in dice):
        return "a die's face is hard to make out"
    if disputed := next((die for die in dice if not pips_agree(die)), None):
        return f"a die looks like a {disputed.face}, but its pips don't make that pattern"
    return None


def pips_agree(die: Look) -> bool:
    """The second witness: as many pips as the face says, in its pattern, about the middle of the die."""
    if len(die.pips) != die.face:
        return False
    fit = patterns.fit(die.pips)
    centred = dist(fit.centre, (die.x, die.y)) < 0.2 * die.size
    spaced = die.face == 1 or 0.4 < fit.pitch / (patterns.PITCH * die.size) < 1.9
    return centred and spaced and fit.error <= 1.4 * patterns.MAX_ERROR and fit.stretch <= _MOST_STRETCH


def lean(dice: Sequence[Look], picture: Picture) -> float:
    """How far the die that is most out of true leans from the others, in about radians.

    Dice that lie flat all rise the same way, but for perspective, which splays them from the middle of the picture.
    """
    if len(dice) < 2:
        return 0
    rises = np.array([die.rise for die in dice])
    places = np.array([(die.x, die.y) for die in dice]) / max(picture.shape[:2])
    rises -= rises.mean(0)
    places -= places.mean(0)
    splay = np.clip((rises * places).sum() / ((places * places).sum() + 1e-9), 0, 1.4)
    return float(np.hypot(*(rises - splay * places).T).max() * len(dice) / (len(dice) - 1))


def _is_cut_off(die: Look, picture: Picture) -> bool:
    height, width = picture.shape[:2]
    return min(die.x, die.y, width - 1 - die.x, height - 1 - die.y) < _EDGE * die.size
