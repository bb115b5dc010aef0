"""Simulated people, for samples, demos and tests."""

import numpy as np

from engine.rps.minds import sample
from engine.rps.rules import MOVES, Game, Move


class SimulatedPerson:
    """Has a habit of its own for how to turn after a win, a loss and a draw, and keeps to it loosely."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._turns = rng, rng.dirichlet([1.2, 2, 2], 3)

    def move(self, history: Game) -> Move:
        robot, human = history[-1] if len(history) else self._rng.integers(3, size=2)
        return MOVES[(int(human) + int(sample(self._turns[(robot - human) % 3], self._rng.random()))) % 3]


def simulated_game(rounds: int, rng: np.random.Generator) -> Game:
    """Against a robot that plays at random."""
    person, game = SimulatedPerson(rng), rng.integers(3, size=(rounds, 2), dtype=np.int8)
    for number in range(rounds):
        game[number, 1] = MOVES.index(person.move(game[:number]))
    return game
