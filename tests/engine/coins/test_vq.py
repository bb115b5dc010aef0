import numpy as np
import pytest

from engine.coins import likeness, reader
from engine.coins.types import US_COINS
from engine.coins.vq import method
from engine.coins.vq.codebook import Codebook, lbg
from engine.coins.vq.edges import TEMPLATES, find_edges

NAMES = [design.name for design in US_COINS]


def tails(seed, each=3):
    rng = np.random.default_rng(seed)
    return [(name, likeness.upright_tail(name, rng)) for name in NAMES * each]


def test_the_first_template_is_the_papers_and_all_eight_differ():
    assert TEMPLATES[0].tolist() == [[-1, -1, -1], [0, 0, 0], [1, 1, 1]]
    assert len({template.tobytes() for template in TEMPLATES}) == 8


def test_lbg_finds_the_clusters():
    centres = np.array([(0.1, 0.2), (0.1, 0.8), (0.9, 0.2), (0.9, 0.8)])
    places = np.repeat(centres, 200, axis=0) + np.random.default_rng(0).normal(0, 0.02, (800, 2))
    assert sorted(lbg(places, 2).round(1).tolist()) == centres.tolist()


def test_the_crop_is_the_coin_and_places_run_from_0_to_1():
    picture = np.full((100, 140, 3), (30, 30, 180), np.uint8)
    picture[20:70, 50:110] = np.random.default_rng(0).integers(100, 250, (50, 60, 1))
    edges = find_edges(picture)
    assert edges.box == (50, 20, 110, 70)
    assert (edges.places.min(), edges.places.max()) == (0, 1)


def test_it_names_upright_tails_that_it_was_not_trained_on_but_is_never_sure():
    codebook = method.train(tails(0))
    assert codebook.centroids.shape == (32, 2)
    for name, picture in tails(1):
        reading = reader.read([picture], method="vq", codebook=codebook)
        assert (reading.names, reading.sure) == ([name], False)


def test_one_kind_of_coin_is_too_few_to_train_on():
    with pytest.raises(ValueError, match="two kinds"):
        method.train(tails(0)[:1])


def test_a_codebook_ships_for_every_template():
    assert {Codebook.shipped(number).histograms.shape for number in range(8)} == {(4, 32)}
