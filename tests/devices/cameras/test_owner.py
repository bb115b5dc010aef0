import time

import numpy as np
import pytest

from devices.cameras import owner as owner_module
from devices.cameras.owner import CameraOwner
from tests.devices.cameras.mjpeg import MjpegServer

PATIENCE_S = 30


@pytest.fixture
def server():
    with MjpegServer() as server:
        yield server


@pytest.fixture
def owner(server):
    owner = CameraOwner(server.url.replace("//", "//admin:hunter2@"))
    owner.start()
    assert owner.next_frame(0, PATIENCE_S)
    yield owner
    owner.stop()


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def test_a_slow_consumer_gets_the_newest_frame(server, owner):
    first = owner.next_frame(0, PATIENCE_S)
    later = owner.next_frame(first.number + 5, PATIENCE_S)
    assert owner.next_frame(first.number, PATIENCE_S).number >= later.number > first.number + 5
    assert later.at > first.at
    assert later.captured_at.utcoffset().total_seconds() == 0
    assert (later.pixels.shape, later.depth, owner.online, owner.problem) == ((120, 160, 3), None, True, None)


def test_a_stalled_camera_is_offline_while_its_read_still_hangs(server, owner, monkeypatch):
    monkeypatch.setattr(owner_module, "SILENCE_S", 0.3)
    server.stalled = True
    until(lambda: owner.problem == "The camera has gone silent." and owner.next_frame(0, 0.2) is None)
    assert not owner.online
    server.stalled = False
    assert owner.next_frame(0, PATIENCE_S)


def test_a_camera_that_vanishes_comes_back_as_a_new_connection(server, owner, caplog):
    before = owner.next_frame(0, PATIENCE_S)
    server.refusing = True
    until(lambda: "No video comes" in (owner.problem or ""))
    assert owner.next_frame(0, 0) is None

    server.show(np.full((120, 160, 3), 200, np.uint8))
    server.refusing = False
    after = owner.next_frame(before.number, PATIENCE_S)
    assert after.connection > before.connection
    assert after.pixels.mean() == pytest.approx(200, abs=3)
    assert "127.0.0.1" in caplog.text
    assert "hunter2" not in caplog.text


def test_a_stopped_camera_gives_nothing(owner):
    owner.stop()
    assert (owner.next_frame(0, PATIENCE_S), owner.online, owner.problem) == (None, False, "The camera is stopped.")


def test_a_bad_source_is_a_problem_and_not_a_crash():
    owner = CameraOwner("sim:dice?count=99")
    owner.start()
    until(lambda: "count must be" in owner.problem)
    assert not owner.online
    owner.stop()
