import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

from engine import pictures
from engine.dice.render import presets
from engine.dice.render.pose import Pose
from tests.support import commands
from tests.support.commands import lines_of
from tests.support.installation import MANAGE
from webapp.dice.commands import write_samples


def tablewatch(*arguments):
    return commands.tablewatch(*arguments, "--method", "grey")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    write_samples(folder)
    return folder / "dice"


@pytest.fixture(scope="module")
def labels(samples):
    rows = (line.split(",") for line in (samples / "labels.csv").read_text().splitlines()[1:])
    return {file: [int(face) for face in faces.split()] for file, faces, *_ in rows}


def test_a_folder_is_read_in_order(samples, labels):
    done = tablewatch("read", "dice", samples / "plain", "--count", 4, "--json")
    expected = [(str(samples / file), faces, True) for file, faces in labels.items() if file.startswith("plain")]
    assert [(line["file"], line["faces"], line["sure"]) for line in lines_of(done)] == expected
    assert done.exit_code == 0


def test_bad_files_get_a_line_each_and_the_rest_are_read(samples, labels, tmp_path):
    good = samples / "plain/1.jpg"
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "b.jpg").write_bytes(good.read_bytes()[:5000])
    (tmp_path / "c.mp4").write_bytes(b"\0\0\0\x18ftypisom" + bytes(99))
    (tmp_path / "d").mkdir()
    done = tablewatch(
        "read", "dice", *(tmp_path / name for name in ("a.pdf", "b.jpg", "c.mp4", "d", "e")), good, "--json"
    )
    *errors, last = lines_of(done)
    assert [line["error"] for line in errors] == [
        "not a picture or a clip",
        "the picture is cut short or damaged",
        "the clip is cut short or damaged",
        "a folder with no pictures or clips",
        "no such file or directory",
    ]
    assert (last["faces"], done.exit_code) == (labels["plain/1.jpg"], 1)


def test_an_unsure_line_gives_its_guess_and_its_reason(samples, labels):
    faces = labels["plain/1.jpg"]
    line = tablewatch("read", "dice", samples / "plain/1.jpg", "--count", 3).stdout
    assert f"{' '.join(map(str, faces))} = {sum(faces)}  (not sure: made out 4 dice clearly, but expected 3)" in line


def test_a_clip_gives_a_line_a_roll(tmp_path):
    rig, rng = presets.controlled(width=320, height=240, die_size=30), np.random.default_rng(0)
    clip = cv2.VideoWriter(str(tmp_path / "rolls.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 15, (320, 240))
    for faces in ((2, 5), (1, 6)):
        for _ in range(10):
            clip.write(rig.draw([], noise=rng))
        for left in [*range(6, 0, -1), *[0] * 12]:
            poses = [Pose.resting(face, -0.7 * left, 2.5 * row - 1, left) for row, face in enumerate(faces)]
            clip.write(rig.draw(poses, noise=rng))
    clip.release()
    lines = lines_of(tablewatch("read", "dice", tmp_path, "--count", 2, "--json"))
    assert [(line["faces"], line["sure"]) for line in lines] == [([2, 5], True), ([1, 6], True)]


def test_evaluate_reports_by_source_and_draws_the_failures(samples, labels, tmp_path):
    for source in ("one", "two"):
        shutil.copytree(samples / "plain", tmp_path / source)
    right = " ".join(map(str, labels["plain/1.jpg"]))
    (tmp_path / "labels.csv").write_text(f"File;Faces\none\\1.jpg;{right}\ntwo/1.jpg;{right}\ntwo/2.jpg;6 6 6 6\n")
    done = tablewatch("evaluate", "dice", tmp_path / "labels.csv", "--sheet", tmp_path / "sheet.png")
    assert [line.split()[:6] for line in done.stdout.splitlines()[1:4]] == [
        ["one", "1", "100.0%", "100.0%", "100.0%", "0"],
        ["two", "2", "50.0%", "50.0%", "100.0%", "1"],
        ["all", "3", "66.7%", "66.7%", "100.0%", "1"],
    ]
    assert "label \\ read" in done.stdout
    assert pictures.decode((tmp_path / "sheet.png").read_bytes()).any()


@pytest.mark.parametrize(("row", "message"), [("a.jpg,1 7", "can't use '1 7'"), ("a.jpg,1", "a.jpg: no such file")])
def test_evaluate_names_a_faulty_row(tmp_path, row, message):
    (tmp_path / "labels.csv").write_text(f"file,faces\n{row}\n")
    done = tablewatch("evaluate", "dice", tmp_path / "labels.csv")
    assert f"line 2: {message}" in done.stderr
    assert done.exit_code == 1


def test_reading_loads_nothing_heavy(samples):
    command = [sys.executable, "-X", "importtime", MANAGE, "read", "dice", samples / "plain/1.jpg"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {"django", "scipy", "sklearn"} & set(imports.split())
