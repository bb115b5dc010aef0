"""The one interface of all strategies, and playing it against recorded games."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.rps.rules import Codes, Floats, Game

SIDE_BY_SIDE = 128


class Follower(Protocol):
    """Follows a number of separate games, which all advance a round at a time."""

    def see(self, robot: Codes, human: Codes) -> None:
        """Take the moves of the round just played, one of each for every game."""


class Mind(Follower, Protocol):
    def odds(self) -> Floats:
        """Games x 3: the chance with which the robot plays each move next."""


Some = TypeVar("Some", bound=Follower)

Strategy = Callable[[int], Mind]
"""Makes a mind for that many new games."""


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def sample(odds: Floats, draws: Floats | float) -> Codes:
    """The move into whose share of the interval from 0 to 1 each draw falls."""
    moves: Codes = (np.cumsum(odds[..., :2], axis=-1) <= np.asarray(draws)[..., None]).sum(axis=-1)
    return moves


def odds_through(strategy: Strategy, games: Sequence[Game]) -> list[Floats]:
    """For each game, rounds x 3: the robot's odds before it saw each round."""
    return follow(games, strategy, lambda mind: mind.odds())


def follow(
    games: Sequence[Game], start: Callable[[int], Some], ask: Callable[[Some], NDArray[Any]]
) -> list[NDArray[Any]]:
    """For each game, the answers that its follower gave before each round."""
    answers: dict[int, NDArray[Any]] = {}
    for batch in _batches(games):
        moves = np.zeros((len(games[batch[0]]), 2, len(batch)), np.intp)
        for column, index in enumerate(batch):
            moves[: len(games[index]), :, column] = games[index]
        follower, given = start(len(batch)), []
        for robot, human in moves:
            given.append(ask(follower))
            follower.see(robot, human)
        stacked = np.stack(given, axis=1)
        answers |= {index: stacked[column, : len(games[index])] for column, index in enumerate(batch)}
    return [answers[index] for index in range(len(games))]


def _batches(games: Sequence[Game]) -> Iterator[list[int]]:
    """Games of like length together, longest first, since each batch runs for as long as its longest."""
    batch: list[int] = []
    for index in sorted(range(len(games)), key=lambda index: -len(games[index])):
        if batch and (len(batch) == SIDE_BY_SIDE or 2 * len(games[index]) < len(games[batch[0]])):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
