from math import pi

import numpy as np
import pytest

from engine.dice.render import layout, presets
from engine.dice.render.pose import Pose
from engine.dice.render.scenes import random_scene


def test_a_seed_gives_the_same_scene():
    first, again, other = (random_scene(seed, width=200, height=160, die_size=24) for seed in (1, 1, 2))
    assert np.array_equal(first.picture, again.picture)
    assert first.dice == again.dice
    assert not np.array_equal(first.picture, other.picture)


@pytest.mark.parametrize("preset", [presets.controlled, presets.felt, presets.sic_bo])
def test_the_pips_are_drawn_where_the_truth_says(preset):
    rig = preset()
    poses = layout.scattered(rig, [1, 2, 3, 4, 5, 6], np.random.default_rng(0))
    green = rig.draw(poses)[..., 1]
    for face, die in enumerate(rig.truth(poses), 1):
        assert (die.face, len(die.pips), die.fair) == (face, face, True)
        assert all(green[round(y), round(x)] < 110 for x, y in die.pips)
        assert (green[round(die.y), round(die.x)] > 160) == (face % 2 == 0)


@pytest.mark.parametrize("face", range(1, 7))
def test_opposite_faces_add_up_to_seven(face):
    assert Pose.resting(face, 0, 0, 0.3).rolled(1, pi).face == 7 - face


def test_the_truth_names_each_way_to_spoil_a_roll():
    rig = presets.controlled()
    under = Pose.resting(1, 0, 0)
    edge = Pose.resting(4, *rig.camera.on_table(0, 0.5))
    dice = rig.truth([under, under.moved(dx=0.2, dz=1), Pose.resting(3, 3, 0).rolled(0, 0.5), edge])
    assert [(die.covered, die.stacked, die.cocked, die.cut_off) for die in dice] == [
        tuple(row) for row in np.eye(4) > 0
    ]


def test_dice_abreast_touch_without_overlapping():
    first, second = layout.abreast(presets.controlled(), [2, 6], np.random.default_rng(3))
    assert 0 <= layout.clearance(first, second) < 0.02


def test_a_redraw_leaves_nothing_of_the_frame_before():
    rig, pose = presets.felt(), Pose.resting(5, 0, 0)
    rig.draw([pose.moved(dx=2), pose])
    assert np.array_equal(rig.draw([pose]), presets.felt().draw([pose]))
