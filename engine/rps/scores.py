"""How a strategy does against recorded people, and the paper's experiment on the size of the training set."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from engine.rps import gmm, mixture
from engine.rps.minds import Strategy, odds_through
from engine.rps.rules import PAYOFF, Codes, Floats, Game

PAPER_SIZES = (150, 250, 350, 450, 550, 650)
SIZES = (*PAPER_SIZES, 1300, 2600, 5200, 10_400, 20_800, 41_600)
WINS = np.maximum(PAYOFF, 0)


def mean_over(odds: Floats, game: Game, values: Codes = PAYOFF) -> Floats:
    """For each round, the mean of `values[robot, human]` over the robot's odds: by default, its gain."""
    means: Floats = (odds * values.T[game[:, 1]]).sum(axis=1)
    return means


def expected(strategy: Strategy, games: Sequence[Game], values: Codes = PAYOFF) -> list[Floats]:
    return [mean_over(odds, game, values) for odds, game in zip(odds_through(strategy, games), games, strict=True)]


def edge(gains: Sequence[Floats | Codes], first: int | None = None) -> tuple[float, float]:
    """Wins minus losses per 100 rounds, pooled over the players' first rounds, and its standard error by player."""
    sums, rounds = np.array([(gain[:first].sum(), len(gain[:first])) for gain in gains]).T
    mean = sums.sum() / rounds.sum()
    return 100 * float(mean), 100 * float(np.linalg.norm(sums - mean * rounds) / rounds.sum())


def size_experiment(
    training: Sequence[Game],
    kept_back: Sequence[Game],
    rng: np.random.Generator,
    repeats: int,
    report: Callable[[float], None] = lambda progress: None,
) -> Floats:
    """Rows of: a training size, then the paper's method's mean, lowest and highest win rate on the kept-back games.

    Each repeat takes the training players in another order, as if they had come to the robot that way.
    """
    patterns = [mixture.patterns_of(game) for game in training]
    sizes = [size for size in SIZES if size <= sum(map(len, patterns))]
    rates = np.zeros((repeats, len(sizes)))
    for repeat in range(repeats):
        arrived = np.concatenate([patterns[index] for index in rng.permutation(len(patterns))])
        for column, size in enumerate(sizes):
            best, _ = mixture.sweep(mixture.Rows.of(arrived[:size]), rng)
            wins = expected(partial(gmm.Completer, gmm.odds_table(best)), kept_back, WINS)
            rates[repeat, column] = np.concatenate(wins).mean()
            report((repeat * len(sizes) + column + 1) / rates.size)
    return np.column_stack([sizes, rates.mean(axis=0), rates.min(axis=0), rates.max(axis=0)])
