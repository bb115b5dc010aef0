import numpy as np
import pytest

from engine.dice.grey.mugca import mugca, relation

PAIRS = [(0, 0), (2, 0), (100, 0), (100, 4), (50, 90), (56, 90)]


def test_the_relation_is_the_mean_closeness_over_the_features():
    related = relation(np.array([(0.0, 0), (5, 0), (10, 5)]), 2)
    assert related == pytest.approx(np.array([[1, 0.625, 0.125], [0.625, 1, 0.25], [0.125, 0.25, 1]]))


def test_it_reports_its_clusters_and_figures():
    found = mugca(PAIRS, 3)
    assert found.labels.tolist() == [0, 0, 1, 1, 2, 2]
    assert found.centres.tolist() == [[1, 0], [100, 2], [53, 90]]
    assert (found.omega, found.xi, found.iterations, found.converged) == (0.7, 0.8, 1, True)
    assert found.performance_index == pytest.approx(1 + 2 + 3)


def test_more_clusters_take_higher_parameters_and_have_a_lower_index():
    points = [(x + dx, dy) for x in (0, 20, 200, 220) for dx, dy in ((0, 0), (1, 1))]
    two, four = mugca(points, 2), mugca(points, 4)
    assert four.labels.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert (four.omega, four.xi) > (two.omega, two.xi)
    assert four.iterations > two.iterations
    assert four.performance_index < two.performance_index


@pytest.mark.parametrize("seed", range(5))
def test_it_does_not_depend_on_the_cameras_height(seed):
    rng = np.random.default_rng(seed)
    points = np.repeat(rng.uniform(0, 600, (4, 2)), 4, axis=0) + rng.normal(0, 5, (16, 2))
    near, far = mugca(points, 4), mugca(points / 4 + 64, 4)
    assert (near.labels.tolist(), near.iterations) == (far.labels.tolist(), far.iterations)


def test_least_pi_tries_the_whole_grid():
    points = np.random.default_rng(3).uniform(0, 100, (20, 2))
    first, least = mugca(points, 4), mugca(points, 4, least_pi=True)
    assert least.iterations == 6 * 23
    assert least.performance_index < first.performance_index


def test_it_says_when_the_count_cannot_be_reached():
    found = mugca([(3, 3), (3, 3)], 2)
    assert (found.converged, len(found.centres)) == (False, 1)


@pytest.mark.parametrize(
    ("points", "options"), [([], {}), ([(0, np.nan)], {}), (PAIRS, {"omega": 1}), (PAIRS, {"xi": 0})]
)
def test_it_refuses_nonsense(points, options):
    with pytest.raises(ValueError, match="MUGCA needs"):
        mugca(points, 2, **options)
