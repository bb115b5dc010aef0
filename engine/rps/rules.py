"""Moves and outcomes. A move's code is its place in `MOVES`, so each beats the one before it."""

from collections.abc import Iterable
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

Move = Literal["rock", "paper", "scissors"]
Outcome = Literal["draw", "robot", "human"]
"""Who won a round."""

MOVES: tuple[Move, ...] = get_args(Move)
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

Codes = NDArray[np.integer]
Floats = NDArray[np.floating]
Game = NDArray[np.int8]
"""One player's rounds, oldest first, as rows of two codes: the robot's move, then the human's."""

PAYOFF = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
"""What the robot gains, by its move and then the human's."""


def outcome(robot: Move, human: Move) -> Outcome:
    return OUTCOMES[(MOVES.index(robot) - MOVES.index(human)) % 3]


def game_of(rounds: Iterable[tuple[Move, Move]]) -> Game:
    """From pairs of the robot's move and the human's."""
    return np.array([(MOVES.index(robot), MOVES.index(human)) for robot, human in rounds], np.int8).reshape(-1, 2)
