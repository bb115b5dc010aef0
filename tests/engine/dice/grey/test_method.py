import csv

import cv2
import numpy as np
import pytest

from benchmarks.grey import read, rendered_roll
from engine import pictures
from engine.dice import reader
from engine.dice.grey.stages import stages
from engine.dice.render import layout, presets
from engine.dice.render.pose import Pose

RIG = presets.controlled(die_size=44)


def table(*dice):
    """A picture and its truth, from (face, x, y) in fractions of the frame."""
    poses = [Pose.resting(face, *RIG.camera.on_table(x, y), 0.4) for face, x, y in dice]
    return RIG.draw(poses, noise=np.random.default_rng(0)), RIG.truth(poses)


@pytest.mark.parametrize("seed", [*range(11), 84, 432])
def test_it_reads_the_papers_rig(seed):
    picture, faces = rendered_roll(seed)
    reading = read([picture], count=len(faces))
    assert (reading.faces, reading.reason) == (faces, None)


@pytest.mark.parametrize("faces", [[2], [4], [6], [1, 1], [3, 3], [1, 1, 1, 1]])
def test_a_wrong_count_never_splits_or_joins_faces(faces):
    rng = np.random.default_rng(1)
    picture = RIG.draw(layout.abreast(RIG, faces, rng, rows=1 + (len(faces) > 2)), noise=rng)
    for count in (None, 1, 2, 4):
        reading = read([picture], count=count)
        assert (reading.faces, reading.sure) == (faces, count in (None, len(faces)))


def test_it_finds_the_polarity():
    picture, _ = table((3, 0.3, 0.5), (6, 0.7, 0.4))
    reading = read([255 - picture])
    assert (reading.faces, reading.sure) == ([3, 6], True)


def test_places_are_in_the_pixels_of_a_large_picture():
    picture, (truth,) = table((5, 0.3, 0.6))
    (die,) = read([cv2.resize(picture, None, fx=4, fy=4)], die_size=4 * truth.size).dice
    assert (die.x, die.y) == pytest.approx((4 * truth.x, 4 * truth.y), abs=5)
    assert die.size == pytest.approx(4 * truth.size, rel=0.1)


@pytest.mark.parametrize("pip", range(5))
def test_a_faint_pip_is_read_or_doubted(pip):
    picture, (truth,) = table((5, 0.5, 0.5))
    x, y = map(round, truth.pips[pip])
    cv2.rectangle(picture, (x - 6, y - 6), (x + 6, y + 6), (225, 225, 225), cv2.FILLED)
    cv2.drawMarker(picture, (x, y), (20, 20, 20), cv2.MARKER_CROSS, 8, 2)
    reading = read([picture], count=1)
    assert reading.faces == [5] or not reading.sure


def test_a_die_cut_off_by_the_frame_is_doubted_even_with_no_count():
    assert not read([table((3, 0.5, 0.5), (6, 0.005, 0.5))[0]]).sure


def test_a_die_with_no_readable_pips_is_doubted():
    picture, _ = table((3, 0.3, 0.5))
    cv2.rectangle(picture, (450, 200), (494, 244), (235, 235, 235), cv2.FILLED)
    assert "another die" in read([picture], count=1).reason


@pytest.mark.parametrize("heading", range(4))
def test_a_cocked_die_is_doubted(heading):
    assert not read([RIG.draw([Pose.resting(5, 0, 0, 0.4).rolled(heading, np.radians(28))])], count=1).sure


def test_a_bowl_is_not_a_die_with_dice_for_pips():
    rig, rng = presets.sic_bo(), np.random.default_rng(0)
    assert read([rig.draw(layout.scattered(rig, [1, 2, 5], rng), noise=rng)]).faces == [1, 2, 5]


def test_dice_outside_the_region_do_not_count():
    picture, _ = table((3, 0.25, 0.5), (6, 0.8, 0.5))
    reading = read([picture], region=[(0, 0), (0.5, 0), (0.5, 1), (0, 1)])
    assert (reading.faces, reading.sure) == ([3], True)


def test_still_frames_must_agree():
    three, four = table((3, 0.5, 0.5))[0], table((4, 0.5, 0.5))[0]
    assert read([four, four]).sure
    reading = read([three, four])
    assert (reading.faces, reading.sure) == ([4], False)


@pytest.mark.parametrize("picture", [table()[0], np.zeros((1, 1, 3), np.uint8), np.full((3, 5000, 3), 255, np.uint8)])
def test_nothing_is_found_in_an_empty_picture(picture):
    reading = read([picture])
    assert (reading.faces, reading.sure) == ([], False)
    assert reader.locate(picture, method="grey") == ()
    assert len(stages(picture, count=None, close_up=True).stages) == 9


def test_locate_finds_each_die():
    picture, truths = table((1, 0.3, 0.5), (6, 0.7, 0.4))
    found = sorted((die.x, die.y) for die in reader.locate(picture, method="grey"))
    assert np.allclose(found, [(truth.x, truth.y) for truth in truths], atol=2)


def test_the_stages_follow_parameters_set_by_hand():
    picture, _ = table((3, 0.3, 0.5), (6, 0.7, 0.4))
    walk = stages(picture, count=2, threshold=140, kernel=2, omega=0.8)
    assert (walk.result["faces"], walk.chosen) == ([3, 6], {"threshold": 140, "kernel": 2})
    assert walk.figures["Optimal ω"] == "0.80"
    assert stages(picture, count=2, threshold=254).result["faces"] == []
    assert not stages(picture, count=2, kernel=9).result["sure"]


def test_it_reads_real_controlled_rigs(datasets):
    with (datasets / "dice" / "labels.csv").open() as labels:
        rows = [row for row in csv.DictReader(labels) if row["file"].startswith(("burak-cctv", "thompson-wood"))]
    wrong = []
    for row in rows:
        faces = sorted(map(int, row["faces"].split()))
        reading = read([pictures.decode((datasets / "dice" / row["file"]).read_bytes())], count=len(faces) or None)
        wrong += [reading] * (reading.faces != faces)
    assert len(wrong) <= 0.05 * len(rows) > 0
    assert not any(reading.sure for reading in wrong)
