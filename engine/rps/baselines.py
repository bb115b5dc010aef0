"""The strategies that any other must beat."""

import numpy as np

from engine.rps.rules import Codes, Floats


class Fixed:
    """Plays by the same odds in every round."""

    def __init__(self, odds: Floats, games: int) -> None:
        self._odds = np.tile(odds, (games, 1))

    def odds(self) -> Floats:
        return self._odds

    def see(self, robot: Codes, human: Codes) -> None:
        pass


def at_random(games: int) -> Fixed:
    return Fixed(np.full(3, 1 / 3), games)


def by_frequency(counts: Codes, games: int) -> Fixed:
    """Answers each move as often as people play it, given their `counts` of each."""
    return Fixed(np.roll(counts / counts.sum(), 1), games)
