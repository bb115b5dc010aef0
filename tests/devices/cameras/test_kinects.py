import multiprocessing
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from devices.cameras import kinect, kinect1, kinect2
from devices.cameras.camera import CameraError
from devices.cameras.sources import open_camera

both = pytest.mark.parametrize("source", ["kinect1:0", "kinect2:0"])


@pytest.fixture
def plug(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).with_name("kinect_drivers"))
    monkeypatch.setenv("KINECT_CLOSED", str(tmp_path / "closed"))

    def plug(source, fault=""):
        monkeypatch.setenv("KINECT_FAULT", fault)
        return closing(open_camera(source))

    return plug


@both
def test_shots_are_unmirrored_bgr_with_aligned_millimetres(plug, source, tmp_path, monkeypatch):
    monkeypatch.setattr(kinect, "CLOSE_S", 20)
    monkeypatch.setattr(kinect, "READ_S", 20)
    with plug(source) as camera:
        shots = [camera.read() for _ in range(3)]
    for number, shot in enumerate(shots, 1):
        assert (shot.depth.dtype, shot.depth.shape) == (np.uint16, shot.pixels.shape[:2])
        assert (shot.pixels[:, 100:] == (number, 100, 200)).all()
        assert (shot.depth[:, 100:] == 1000 + number).all()
        assert not shot.pixels[:, :100].any()
        assert not shot.depth[:, :100].any()
    assert (tmp_path / "closed").exists()


@pytest.mark.parametrize(
    ("source", "fault", "words"),
    [("kinect1:0", "absent", "No Kinect v1"), ("kinect2:1", "", "No Kinect v2"), ("kinect2:0", "locked", "won't open")],
)
def test_a_failed_open_is_put_in_plain_words_even_if_the_driver_crashes(plug, source, fault, words):
    with plug(source, fault) as camera, pytest.raises(CameraError, match=words):
        camera.read()


@both
def test_an_unplugged_kinect_times_out_and_leaves_no_process(plug, source, monkeypatch):
    monkeypatch.setattr(kinect, "READ_S", 0.3)
    monkeypatch.setattr(kinect, "CLOSE_S", 0.1)
    before = set(multiprocessing.active_children())
    with plug(source, "unplugged") as camera:
        camera.read()
        with pytest.raises(CameraError, match="stopped sending"):
            camera.read()
    assert set(multiprocessing.active_children()) <= before


@pytest.mark.parametrize(("module", "driver"), [(kinect1, "freenect"), (kinect2, "pylibfreenect2")])
def test_a_missing_driver_is_named(monkeypatch, module, driver):
    monkeypatch.setitem(sys.modules, driver, None)
    with pytest.raises(CameraError, match=f"{driver}, is not installed"):
        next(module.shots(0))


def test_a_bad_number_is_refused():
    with pytest.raises(CameraError, match="like kinect2:0"):
        open_camera("kinect2:left")
