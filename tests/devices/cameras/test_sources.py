import subprocess
import sys
from contextlib import closing

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devices.cameras.camera import CameraError, Pacer
from devices.cameras.simulated_dice import THROWS
from devices.cameras.sources import check_source, open_camera, redact
from tests.devices.cameras.mjpeg import MjpegServer


@pytest.fixture
def unpaced(monkeypatch):
    monkeypatch.setattr(Pacer, "wait", lambda self: None)


@pytest.fixture
def clip(tmp_path):
    path = tmp_path / "a roll.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 30, (64, 48))
    for level in (50, 100, 150):
        writer.write(np.full((48, 64, 3), level, np.uint8))
    writer.release()
    return str(path)


@pytest.mark.parametrize(
    "source",
    [
        "0",
        "usb:1",
        " USB:1 ",
        "rtsp://u:p@cam:554/1",
        "RTSPS://cam/1",
        "https://cam/v?a=1",
        "sim:dice?count=2&rig=paper",
    ],
)
def test_good_sources_pass(source):
    assert check_source(source, allow_files=False) is None


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("", "Name a camera"),
        ("rtsp://cam/1\nx", "one line"),
        ("usb:front", "its number"),
        ("file:///clip.mp4", "not a kind of camera"),
        ("concat:a|b", "not a kind of camera"),
        ("sim:cards", "not a kind of camera"),
        ("rtsp://", "should look like"),
        ("rtsp://admin:hunter/2@cam/1", "%2F"),
        ("sim:dice?count=99", "count must be a number from 1 to 6"),
        ("sim:dice?pause=nan", "pause must be a number"),
        ("sim:dice?rig=moon", "rig must be one of"),
        ("sim:dice?colour=red", "take only"),
        ("missing.mp4", "no such clip"),
    ],
)
def test_bad_sources_are_refused_in_plain_words(source, words):
    with pytest.raises(ValueError, match=words) as refusal:
        check_source(source, allow_files=True)
    assert "hunter" not in str(refusal.value)


def test_a_clip_is_a_source_only_where_files_are_allowed(clip):
    check_source(clip, allow_files=True)
    with pytest.raises(ValueError, match="command line"):
        check_source(clip, allow_files=False)


def test_a_clip_plays_once_and_holds_its_last_picture(clip, unpaced):
    with closing(open_camera(clip)) as camera:
        assert [round(camera.read().pixels.mean() / 50) for _ in range(6)] == [1, 2, 3, 3, 3, 3]


def test_a_file_that_is_no_clip_says_so(tmp_path):
    (path := tmp_path / "notes.mp4").write_text("not a clip")
    with pytest.raises(CameraError, match="not a clip"):
        open_camera(str(path))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    noise=st.text("abc:/@#?=&%! ", max_size=6),
    pattern=st.sampled_from(
        ["rtsp://admin:{}@cam/1", "http://cam/v?user=a&p={}&fps=5", "rtsp://cam/user=a&password={}&channel=1"]
    ),
)
def test_no_password_survives_redaction(noise, pattern):
    shown = redact(pattern.format(f"hunter{noise}hunter"))
    assert "hunter" not in shown


def test_redaction_keeps_what_tells_cameras_apart():
    assert redact("rtsp://admin:hunter2@cam:554/main") == "rtsp://***@cam:554/main"
    assert redact("http://cam/video?token=abc") == "http://cam/video?***"
    assert [redact(source) for source in ("usb:0", "sim:dice?seed=1")] == ["usb:0", "sim:dice?seed=1"]


def test_ffmpeg_prints_no_password():
    program = "import sys; from devices.cameras.sources import open_camera; open_camera(sys.argv[1])"
    with MjpegServer() as server:
        server.refusing = True
        source = server.url.replace("//", "//admin:hunter2@") + "?token=hunter2"
        ran = subprocess.run([sys.executable, "-c", program, source], capture_output=True, text=True, check=False)
    assert "No video comes from that address" in ran.stderr
    assert "hunter2" not in ran.stdout + ran.stderr


def test_simulated_dice_tell_their_truth_and_rest_without_redrawing(unpaced):
    source = "sim:dice?count=4&seed=5&cocked=1"
    with closing(open_camera(source)) as camera:
        shots = [camera.read().pixels for _ in range(90)]
    (throw,) = [throw for throw in THROWS if throw.source == source]
    assert (len(throw.faces), throw.cocked) == (4, True)
    assert shots[-1] is shots[-2]
    assert not np.array_equal(shots[0], shots[-1])
