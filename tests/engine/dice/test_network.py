import csv
import shutil
from dataclasses import replace
from math import dist

import cv2
import numpy as np
import pytest

from engine import pictures
from engine.dice import reader
from engine.dice.network import sessions
from engine.dice.network.doubts import doubt
from engine.dice.network.survey import survey
from engine.dice.render import clutter, layout, presets
from engine.dice.render.hand import draw_hand
from engine.dice.render.pose import Pose
from engine.dice.render.scenes import random_scene

ALL_FACES = [1, 2, 3, 4, 5, 6]

STACKED = "a die may be stacked on another"
MISLABELLED = {"rune55-byler/IMG_20191209_095954.jpg": "1 2 3 5 5"}
"""The source calls a die with three pips a two."""


def thrown(rig, faces, seed=0):
    rng = np.random.default_rng(seed)
    poses = layout.scattered(rig, faces, rng)
    return rig.draw(poses, noise=rng), rig.truth(poses)


def with_two_more(rig, *poses):
    return rig.draw([Pose.resting(2, -3, 1, 0.3), Pose.resting(4, 3, -1, 1), *poses])


@pytest.mark.parametrize("preset", [presets.felt, presets.craps, presets.sic_bo, presets.controlled])
def test_it_finds_every_die_and_pip_without_a_count(preset):
    picture, truths = thrown(preset(), ALL_FACES)
    reading = reader.read([picture])
    assert reading.faces == ALL_FACES
    # A die on a craps layout's print can pass for a stack, until the count rules that out.
    assert reading.reason in ((None, STACKED) if preset is presets.craps else (None,))
    assert reader.read([picture], count=6).sure
    for die, truth in zip(sorted(reading.dice, key=lambda die: die.face), truths, strict=True):
        assert dist((die.x, die.y), (truth.x, truth.y)) < 0.1 * truth.size
        assert die.size == pytest.approx(truth.size, rel=0.15)
        assert all(min(dist(pip, found) for found in die.pips) < 0.06 * truth.size for pip in truth.pips)


@pytest.mark.parametrize(
    ("size", "faces"), [(16, [1, 3, 5, 6]), (24, ALL_FACES * 2 + [2, 4, 6]), (110, [5]), (240, [3])]
)
def test_it_reads_few_or_many_dice_of_any_size(size, faces):
    rig = replace(presets.controlled(die_size=size), reach=(0.38, 0.36) if size < 100 else (0.05, 0.05))
    reading = reader.read([thrown(rig, faces)[0]], count=len(faces))
    assert (reading.faces, reading.reason) == (sorted(faces), None)


def test_it_reads_a_block_of_touching_dice():
    rig = presets.felt()
    assert reader.read([rig.draw(layout.abreast(rig, ALL_FACES, np.random.default_rng(1), rows=2))]).faces == ALL_FACES


def test_it_reads_the_top_faces_from_a_steep_view():
    rig = presets.felt()
    rig = replace(rig, camera=replace(rig.camera, tilt=0.8))
    assert reader.read([thrown(rig, ALL_FACES)[0]]).faces == ALL_FACES


def test_places_are_in_the_pixels_of_a_large_picture():
    picture, (truth,) = thrown(presets.felt(), [4])
    (die,) = reader.read([cv2.resize(picture, None, fx=5, fy=5)]).dice
    assert (die.face, die.x, die.y) == pytest.approx((4, 5 * truth.x, 5 * truth.y), abs=0.5 * truth.size)


@pytest.mark.parametrize("count", [2, 4])
def test_a_wrong_count_is_doubted_and_drops_no_die(count):
    reading = reader.read([thrown(presets.felt(), [2, 3, 5])[0]], count=count)
    assert (reading.faces, reading.reason) == ([2, 3, 5], f"found 3 dice, but expected {count}")


def test_only_dice_in_the_region_count():
    left = [(0, 0), (0.5, 0), (0.5, 1), (0, 1)]
    picture = with_two_more(presets.felt())
    assert reader.read([picture], region=left).faces == [2]
    assert [die.face for die in reader.locate(picture, region=left)] == [2]


def test_chips_and_print_are_not_dice():
    rig, rng = presets.craps(), np.random.default_rng(0)
    presets.print_craps_layout(rig.backdrop, (230, 230, 230), (80, 185, 220), bold=2)
    for x in range(80, 600, 120):
        clutter.draw_chip(rig.backdrop, rng, (x, 400), 45)
    assert reader.read([with_two_more(rig)]).faces == [2, 4]


def test_a_cocked_die_is_doubted():
    picture = with_two_more(presets.felt(), Pose.resting(5, 0, 0), Pose.resting(3, 1.18, 0).rolled(np.pi, 0.5))
    assert reader.read([picture], count=4).reason == "a die may be cocked"


@pytest.mark.parametrize("tilt", [0.1, 0.4, 0.8])
@pytest.mark.parametrize("preset", [presets.felt, presets.craps, presets.sic_bo])
def test_a_stack_is_doubted_with_or_without_the_count(preset, tilt):
    rig = preset()
    rig = replace(rig, camera=replace(rig.camera, tilt=tilt))
    picture = with_two_more(rig, Pose.resting(5, 0, 0), Pose.resting(3, 0.2, 0.2, 0.6).moved(dz=1))
    assert reader.read([picture]).reason == STACKED
    assert not any(reader.read([picture], count=count).sure for count in (3, 4))


def test_a_die_that_looks_stacked_is_doubted_and_sooner_without_a_count():
    picture = thrown(presets.felt(), [5])[0]
    found = survey(sessions.shipped(), picture, None, None)
    for chance, count, reason in ((0.9, None, STACKED), (0.9, 1, None), (0.995, 1, STACKED)):
        assert doubt(replace(found, dice=[replace(found.dice[0], stacked=chance)]), picture, count) == reason


def test_a_die_at_the_edge_is_doubted():
    rig = presets.felt()
    picture = with_two_more(rig, Pose.resting(6, *rig.camera.on_table(0.015, 0.5)))
    assert "cut off" in reader.read([picture]).reason


def test_a_finger_on_a_die_is_doubted():
    picture = with_two_more(presets.felt(), Pose.resting(5, 0, 0))
    draw_hand(picture, 340, 480, 160)
    assert not reader.read([picture], count=3).sure


def test_dark_and_blurred_pictures_are_doubted():
    picture = thrown(presets.felt(), [2, 3, 5])[0]
    assert reader.read([picture // 10]).reason == "the picture is too dark"
    assert reader.read([cv2.GaussianBlur(picture, (0, 0), 6)]).reason == "the picture is blurred"


def test_the_pips_must_bear_the_face_out():
    picture = thrown(presets.felt(), [5])[0]
    found = survey(sessions.shipped(), picture, None, None)
    (die,) = found.dice
    in_a_row = tuple((die.x + step * 6, die.y) for step in range(-2, 3))
    assert doubt(found, picture, 1) is None
    for pips in (die.pips[:4], in_a_row):
        assert "pips" in doubt(replace(found, dice=[replace(die, pips=pips)]), picture, 1)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 2), (37, 41), (480, 640)])
def test_noise_of_any_shape_is_never_sure(shape):
    assert not reader.read([np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)]).sure


def test_random_tables_are_mostly_right_and_never_sure_when_wrong():
    scenes = [random_scene(seed, width=400, height=300) for seed in range(500_000, 500_080)]
    readings = [(reader.read([scene.picture], count=len(scene.dice)), scene) for scene in scenes if scene.dice]
    assert all(reading.faces == scene.faces for reading, scene in readings if reading.sure)
    assert np.mean([reading.faces == scene.faces for reading, scene in readings if scene.fair]) > 0.8


def test_real_photographs_are_never_sure_when_wrong(datasets):
    rows = list(csv.DictReader((datasets / "dice" / "labels.csv").read_text().splitlines()))[::5]
    readings = [reader.read([pictures.decode((datasets / "dice" / row["file"]).read_bytes())]) for row in rows]
    labels = [MISLABELLED.get(row["file"], row["faces"]) for row in rows]
    sure = [(reading.faces, label) for reading, label in zip(readings, labels, strict=True) if reading.sure]
    assert all(faces == sorted(map(int, label.split())) for faces, label in sure)
    assert len(sure) > 0.7 * len(rows)


def test_the_version_follows_the_weights(tmp_path):
    for name in sessions.FILES:
        shutil.copy(sessions.SHIPPED / name, tmp_path)
    weights = bytearray((sessions.SHIPPED / sessions.READER).read_bytes())
    weights[len(weights) // 2] ^= 1
    (tmp_path / sessions.READER).write_bytes(weights)
    assert sessions.shipped().digest in reader.version("network")
    assert sessions.Networks(tmp_path).digest not in reader.version("network")
