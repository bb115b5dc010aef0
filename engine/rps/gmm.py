"""The paper's strategy: complete the last three rounds with each pair that the robot wins, and sample by density."""

import numpy as np

from engine.rps.minds import softmax
from engine.rps.mixture import PATTERNS, ROUNDS, Mixture, rows_of
from engine.rps.rules import Codes, Floats

_HISTORIES = PATTERNS // 9
_FAVOURABLE = np.array([3 * robot + (robot - 1) % 3 for robot in range(3)])


def odds_table(mixture: Mixture) -> Floats:
    """The robot's odds after each possible three rounds.

    The paper's equation 5, as printed, is 1 for every completion. This is the mixture's density, normalised.
    """
    completions = 9 * np.arange(_HISTORIES)[:, None] + _FAVOURABLE
    return softmax(mixture.log_density(rows_of(completions.ravel())).reshape(_HISTORIES, 3))


class Completer:
    """Plays at random until it has seen three rounds."""

    def __init__(self, table: Floats, games: int) -> None:
        self._table, self._rounds = table, 0
        self._history: Codes = np.zeros(games, np.intp)

    def odds(self) -> Floats:
        return self._table[self._history] if self._rounds >= ROUNDS - 1 else np.full((len(self._history), 3), 1 / 3)

    def see(self, robot: Codes, human: Codes) -> None:
        self._history = (9 * self._history + 3 * robot + human) % _HISTORIES
        self._rounds += 1
