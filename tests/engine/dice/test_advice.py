from dataclasses import replace

import cv2
import numpy as np
import pytest

from engine.dice.advice import advise
from engine.dice.render import layout, presets


def throws(rig):
    rng = np.random.default_rng(0)
    return [rig.draw(layout.scattered(rig, faces, rng), noise=rng) for faces in ([2, 3, 5], [1, 4, 6], [3, 3, 4])]


def seen_by(**camera):
    rig = presets.felt()
    return throws(replace(rig, camera=replace(rig.camera, **camera)))


def glaring(picture):
    return cv2.circle(picture, (60, 60), 40, (255, 255, 255), -1)


@pytest.mark.parametrize("preset", [presets.felt, presets.craps, presets.sic_bo])
def test_a_good_rig_gets_its_die_size_and_no_notes(preset):
    advice = advise(throws(preset()), count=3, region=None)
    assert advice.notes == ()
    assert advice.die_size == pytest.approx(preset().camera.die_size, rel=0.1)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: seen_by(die_size=18), "small"),
        (lambda: seen_by(tilt=0.95), "from the side"),
        (lambda: [picture // 4 for picture in seen_by()], "dark"),
        (lambda: [picture // 60 for picture in seen_by()], "dark"),
        (lambda: [cv2.GaussianBlur(picture, (0, 0), 3.5) for picture in seen_by()], "out of focus"),
        (lambda: [glaring(picture) for picture in seen_by()], "glare"),
        (lambda: [presets.felt().backdrop], "No dice"),
    ],
)
def test_each_fault_is_named_first(make, words):
    assert words in advise(make(), count=3, region=None).notes[0]


def test_glare_outside_the_region_is_no_fault():
    region = [(0.2, 0.1), (1, 0.1), (1, 1), (0, 1), (0, 0.3)]
    assert advise([glaring(picture) for picture in seen_by()], count=3, region=region).notes == ()


def test_it_says_when_the_count_is_not_what_it_sees():
    (note,) = advise(seen_by(), count=2, region=None).notes
    assert note == "3 of 3 test throws would have gone to review: found 3 dice, but expected 2."
