import numpy as np

from engine.rps import scores
from engine.rps.reader.fitting import Examples, fit
from engine.rps.strategies import reader_from, shipped
from training.rps.people import people_in


def test_a_fit_learns_the_habit_that_a_population_shares():
    rng = np.random.default_rng(0)
    games = rng.integers(3, size=(150, 8, 2), dtype=np.int8)
    games[:, 2:, 1] = (games[:, :-2, 0] + 2) % 3
    reader = reader_from({"population": fit(Examples.of(games[:120]))})
    assert np.mean(scores.expected(reader, games[120:]), axis=0)[2:].min() > 0.9


def test_the_shipped_weights_still_fit_the_features(datasets):
    """It was fitted on these people, so this guards against drift and is no measure of skill."""
    games = [person.game[:30] for person in people_in(datasets)]
    assert scores.edge(scores.expected(shipped("default"), games))[0] > 23
