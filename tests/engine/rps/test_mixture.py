import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from engine.rps import gmm, mixture
from engine.rps.people import simulated_game
from engine.rps.rules import game_of


@pytest.fixture(scope="module")
def patterns():
    rng = np.random.default_rng(0)
    return np.concatenate([mixture.patterns_of(simulated_game(103, rng)) for _ in range(20)])


def oracle(patterns, start):
    return GaussianMixture(
        len(start.weights),
        reg_covar=mixture.REGULARISATION,
        tol=mixture.TOLERANCE,
        init_params="random",
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances),
    ).fit(mixture.rows_of(patterns))


def test_a_row_is_four_rounds_of_robot_then_human():
    game = np.array([(0, 1), (2, 0), (1, 1), (2, 2), (0, 2)], np.int8)
    assert mixture.rows_of(mixture.patterns_of(game)).tolist() == [[0, 1, 2, 0, 1, 1, 2, 2], [2, 0, 1, 1, 2, 2, 0, 2]]
    assert not len(mixture.patterns_of(game[:3]))


@pytest.mark.parametrize("components", [1, 4, 15, 50])
def test_em_on_distinct_rows_agrees_with_scikit_learn_on_all_rows(patterns, components):
    rows = mixture.Rows.of(patterns)
    start = mixture.first_guess(rows, components, np.random.default_rng(0))
    ours, theirs = mixture.fit(rows, start), oracle(patterns, start)
    assert len(rows.distinct) < rows.size
    assert ours.weights == pytest.approx(theirs.weights_, abs=1e-4)
    assert ours.means == pytest.approx(theirs.means_, abs=5e-3)
    assert ours.covariances == pytest.approx(theirs.covariances_, abs=5e-3)
    assert mixture.bic(rows, ours) == pytest.approx(theirs.bic(mixture.rows_of(patterns)), rel=1e-4)


def test_the_odds_are_the_densities_of_the_three_favourable_completions(patterns):
    theirs = oracle(patterns, mixture.first_guess(mixture.Rows.of(patterns), 6, np.random.default_rng(0)))
    stored = mixture.Mixture(theirs.weights_, theirs.means_, theirs.covariances_).arrays()
    mind, past = gmm.Completer(gmm.odds_table(mixture.Mixture.from_arrays(stored)), 1), []
    favourable = game_of([("rock", "scissors"), ("paper", "rock"), ("scissors", "paper")])
    for robot, human in simulated_game(12, np.random.default_rng(1)):
        completions = np.array([[*past[-6:], *pair] for pair in favourable], float)
        density = np.exp(theirs.score_samples(completions)) if len(past) >= 6 else np.ones(3)
        assert mind.odds()[0] == pytest.approx(density / density.sum(), abs=1e-3)
        mind.see(np.array([robot]), np.array([human]))
        past += [robot, human]


def test_bic_finds_how_many_kinds_of_row_there_are():
    best, curve = mixture.sweep(mixture.Rows.of(np.repeat([0, 3000, 6560], 200)), np.random.default_rng(0))
    assert (len(best.weights), len(curve)) == (3, 3)


def test_bic_keeps_one_component_for_a_few_rows_of_noise():
    rng = np.random.default_rng(0)
    best, curve = mixture.sweep(mixture.Rows.of(rng.integers(mixture.PATTERNS, size=60)), rng)
    assert (len(best.weights), len(curve)) == (1, 50)
