"""Faults dealt in turn to one running server. Each is confined to that process: its signals, limits and clock."""

import random
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from benchmarks.support.ordeal import Verdict, ordeal_of, small_roll
from benchmarks.support.site import running_site
from tests.faults import fragile
from tests.support.installation import PATIENCE_S, eventually
from tests.support.services import installed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are dealt with Linux's tools")


@pytest.fixture(scope="module")
def clock(tmp_path_factory):
    """What is written here is added to the server's wall clock."""
    path = tmp_path_factory.mktemp("clock") / "offset"
    path.write_text("+0")
    return path


@pytest.fixture(scope="module")
def ordeal(clock):
    faked = {
        "LD_PRELOAD": installed("libfaketime", "usr/lib/*/faketime/libfaketimeMT.so.1"),
        "FAKETIME_TIMESTAMP_FILE": str(clock),
        "FAKETIME_CACHE_DURATION": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    with running_site(scaled=False, program=Path(fragile.__file__), **faked) as site, ordeal_of(site) as ordeal:
        yield ordeal


def test_a_kill_under_load_is_in_the_record_and_the_roll_left_lying_is_no_new_round(ordeal):
    faces = ordeal.camera.throw()
    eventually(ordeal.caught)
    ordeal.kill_under_load("serve", 20, random.Random(0))
    eventually(lambda: ordeal.browser.seen("outage.process"))
    assert ordeal.caught() == [faces]


def test_a_full_disk_refuses_uploads_and_keeps_the_cameras_roll_until_there_is_room(ordeal):
    server, before = psutil.Process(ordeal.site.process.pid), ordeal.caught()
    room = server.rlimit(psutil.RLIMIT_FSIZE)
    server.rlimit(psutil.RLIMIT_FSIZE, (0, room[1]))
    upload = ordeal.send()
    faces = ordeal.camera.throw()
    eventually(lambda: any("1 caught" in each["detail"] for each in ordeal.site.get("/status")))
    assert ordeal.answers[503]
    assert not upload.done()
    server.rlimit(psutil.RLIMIT_FSIZE, room)
    ordeal.await_readings([upload.result()])
    eventually(lambda: ordeal.caught() == [*before, faces])
    eventually(lambda: ordeal.browser.seen("outage.database"))


def test_a_clock_stepped_back_keeps_the_order_of_play(ordeal, clock):
    before = ordeal.caught()
    clock.write_text("-3600")
    faces = ordeal.camera.throw()
    [step] = eventually(lambda: ordeal.browser.seen("clock.stepped"))
    assert step["data"]["seconds"] == pytest.approx(-3600, abs=2)
    eventually(lambda: ordeal.caught() == [*before, faces])
    *_, earlier, later = ordeal.rounds("table")
    assert later["captured_at"] < earlier["captured_at"]


@pytest.mark.parametrize("fault", ["stalled", "vanished"])
def test_a_camera_that_fails_goes_offline_and_comes_back(ordeal, fault):
    since = len(ordeal.browser.events)
    setattr(ordeal.camera, fault, True)
    eventually(lambda: ordeal.browser.seen("camera.offline", since))
    since = len(ordeal.browser.events)
    setattr(ordeal.camera, fault, False)
    eventually(lambda: ordeal.browser.seen("camera.online", since))


def test_a_picture_that_kills_the_server_goes_to_review(ordeal):
    site = ordeal.site
    site.station("fragile")
    ordeal.browser.numbers.setdefault("fragile", 0)
    with suppress(httpx.TransportError):
        site.admin.post("/api/stations/fragile/rounds", files={"image": fragile.poisoned(small_roll([1, 2]))})
    for _ in range(2):
        site.process.wait(PATIENCE_S)
        site.process = site.spawn("serve", "--port", site.port)
    [read] = eventually(lambda: [each for each in ordeal.browser.seen("round.read") if each["station"] == "fragile"])
    assert read["data"]["status"] == "review"


def test_the_record_held_through_it_all(ordeal):
    assert ordeal.verdict() == Verdict()
    assert ordeal.caught() == ordeal.camera.thrown
