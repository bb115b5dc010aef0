"""The opponent's speed: a move, a replay, and a tenth of the BIC sweep beside scikit-learn's."""

import time
from collections.abc import Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.figures import Figure, datasets, median_ms
from engine.rps import mixture
from engine.rps.minds import odds_through, sample
from engine.rps.rules import Game
from engine.rps.strategies import STRATEGIES, StrategyName, shipped
from training.rps.people import people_in

SWEPT_ROWS = 65_000


def run() -> Iterator[Figure]:
    games = [person.game for person in people_in(datasets())]
    for name in STRATEGIES[:2]:
        yield Figure(f"Learn a round and choose a move, 1,000 rounds in: {name}", _move_ms(name), "ms", at_most=1)
    each_ms = median_ms(lambda: odds_through(shipped("default"), games), repeats=1) / sum(map(len, games))
    yield Figure("Replay of many players, each move: default", 1000 * each_ms, "µs")
    yield from sweep_figures(games, range(5, mixture.MOST_COMPONENTS, 10))


def sweep_figures(games: Sequence[Game], sizes: range) -> Iterator[Figure]:
    """Both start from every row, and have one thread and the same regularisation, tolerance and limit on steps."""
    from sklearn.mixture import GaussianMixture

    rng = np.random.default_rng(0)
    patterns = rng.permutation(np.concatenate([mixture.patterns_of(game) for game in games]))[:SWEPT_ROWS]
    rows = mixture.rows_of(patterns)
    settings = {"reg_covar": mixture.REGULARISATION, "tol": mixture.TOLERANCE, "max_iter": mixture.MOST_STEPS}
    with threadpool_limits(1):
        start = time.process_time()
        _, curve = mixture.sweep(mixture.Rows.of(patterns), rng, sizes)
        between = time.process_time()
        theirs = [GaussianMixture(size, random_state=0, **settings).fit(rows).bic(rows) for size in sizes]
        ours_s, theirs_s = between - start, time.process_time() - between
    yield Figure(f"BIC sweep of {len(sizes)} values of K on {len(rows):,} rows", ours_s, "s")
    yield Figure("The same by scikit-learn", theirs_s, "s")
    yield Figure("Speed against scikit-learn", theirs_s / ours_s, "times", at_least=50)
    yield Figure("Mean BIC against scikit-learn's (lower is better)", 100 * np.mean(curve) / np.mean(theirs), "%")


def _move_ms(name: StrategyName) -> float:
    rng, mind = np.random.default_rng(0), shipped(name)(1)

    def play() -> None:
        mind.see(sample(mind.odds(), rng.random(1)), rng.integers(3, size=1))

    for _ in range(1000):
        play()
    return median_ms(play, repeats=500)
