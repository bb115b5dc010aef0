"""How hard the robot tries. It depends on the score so far, never on the move to come."""

from typing import Literal, get_args

import numpy as np

from engine.rps.rules import PAYOFF, Floats, Game

Level = Literal["match", "full"]

LEVELS: tuple[Level, ...] = get_args(Level)
_FORM_ROUNDS = 30
_FORM_WEIGHT = 0.25
_WARY_FROM, _RANDOM_FROM = -20, -40


def effort(level: Level, history: Game, lead: int) -> float:
    """From 1, playing to win, through 0, at random, to -1, playing to lose.

    `lead` is the robot's wins less the player's in this game. A player who has lately done well gets a harder start.
    """
    if level == "full":
        return 1.0
    form = PAYOFF[*history[-_FORM_ROUNDS:].T].sum()
    return float(np.clip(-lead - _FORM_WEIGHT * form, -1, 1))


def eased(odds: Floats, effort: float) -> Floats:
    """The move after the one that would win is the one that would lose."""
    aimed = odds if effort >= 0 else np.roll(odds, 1, axis=-1)
    return abs(effort) * aimed + (1 - abs(effort)) / 3


def nerve(venue_lead: int) -> float:
    """The share of its effort that the robot dares, given its wins less its losses against everyone of late.

    Its guard starts afresh with each new player, so someone who learned its opening could come back as a stranger.
    """
    return float(np.interp(venue_lead, (_RANDOM_FROM, _WARY_FROM), (0, 1)))
