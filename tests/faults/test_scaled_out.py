"""Faults dealt in turn to `serve`, `worker` and `capture`, on real PostgreSQL and Redis."""

import random
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pytest

from benchmarks.support.ordeal import TABLE, Verdict, ordeal_of, small_roll
from benchmarks.support.site import running_site
from engine.pictures import decode
from tests.faults import fragile
from tests.support.installation import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are dealt with Linux's tools")


@pytest.fixture(scope="module")
def ordeal():
    with running_site(scaled=True, program=Path(fragile.__file__)) as site, ordeal_of(site) as ordeal:
        yield ordeal


def spooled(home):
    return list(home.glob("spool/*.json"))


def test_video_crosses_processes_past_a_viewer_who_asks_for_nothing(ordeal):
    path = f"/ws/stations/{TABLE}/video"
    with ordeal.site.socket(path), ordeal.site.socket(path) as viewer:
        for _ in range(5):
            assert decode(viewer.recv(60)).shape == (240, 320, 3)
            viewer.send("next")


@pytest.mark.parametrize("part", ["serve", "worker", "redis"])
def test_a_kill_under_load_leaves_no_round_unread(ordeal, part):
    ordeal.kill_under_load(part, 20, random.Random(0))
    assert all(round["status"] == "scored" for round in ordeal.rounds("uploads"))


def test_a_picture_that_kills_its_reader_goes_to_review_and_the_worker_lives(ordeal):
    ordeal.site.station("fragile")
    ordeal.browser.numbers.setdefault("fragile", 0)
    round = ordeal.site.upload("fragile", fragile.poisoned(small_roll([1, 2])))
    assert (round["status"], round["result"]["reason"]) == ("review", "The reader failed twice on this picture.")
    assert ordeal.site.others["worker"].poll() is None


def test_a_roll_outlasts_the_database_and_its_own_process_with_its_true_time(ordeal):
    site, since = ordeal.site, len(ordeal.browser.events)
    uploads = [ordeal.send() for _ in range(10)]
    uploads[0].result()
    site.kill("postgres")
    began = datetime.now(UTC)
    faces = ordeal.camera.throw()
    eventually(lambda: spooled(site.home))
    caught_by = datetime.now(UTC)
    assert [site.admin.get(path).status_code for path in ("/healthz", "/api/stations", "/")] == [503] * 3
    site.kill("capture")
    site.bring_up("postgres")
    site.bring_up("capture")
    ordeal.await_readings([each.result() for each in uploads])
    assert eventually(ordeal.caught) == [faces]
    assert began < datetime.fromisoformat(ordeal.rounds(TABLE)[0]["captured_at"]) < caught_by
    ordeal.await_camera(since)


def test_a_frozen_owner_is_taken_over_and_doubles_nothing_when_it_wakes(ordeal, tmp_path):
    site, before, since = ordeal.site, ordeal.caught(), len(ordeal.browser.events)
    frozen = site.others["capture"]
    frozen.send_signal(signal.SIGSTOP)
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute("CREATE ROLE second LOGIN SUPERUSER")
    own_line = site.env["DATABASE_URL"].replace("//tablewatch@", "//second@")
    site.bring_up("capture 2", DATABASE_URL=own_line, TABLEWATCH_HOME=str(site.home / "second"))
    ordeal.await_camera(since)
    faces = ordeal.camera.throw()
    eventually(lambda: ordeal.caught() == [*before, faces])
    frozen.send_signal(signal.SIGCONT)
    eventually(lambda: "taken over" in (site.home / "capture.log").read_text())
    assert ordeal.caught() == [*before, faces]


def test_an_owner_that_is_cut_off_but_still_watching_doubles_nothing(ordeal):
    site, before, since = ordeal.site, ordeal.caught(), len(ordeal.browser.events)
    with psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as database:
        database.execute("ALTER ROLE second NOLOGIN")
        database.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'second'")
        ordeal.await_camera(since)
        seen_by_both = ordeal.camera.throw()
        eventually(lambda: spooled(site.home / "second") and ordeal.caught() == [*before, seen_by_both])
        database.execute("ALTER ROLE second LOGIN")
    eventually(lambda: not spooled(site.home / "second"))
    assert len(ordeal.rounds(TABLE)) == len(before) + 1


def test_the_record_held_through_it_all_and_names_the_outages(ordeal):
    assert ordeal.verdict() == Verdict()
    assert ordeal.caught() == ordeal.camera.thrown
    outages = {event["type"] for event in ordeal.browser.seen("outage.")}
    assert outages == {"outage.database", "outage.redis", "outage.process"}


def test_each_process_stops_cleanly_when_told_to_though_busy(ordeal):
    for _ in range(10):
        ordeal.site.admin.post(f"/api/stations/{TABLE}/rounds", files={"image": ordeal.camera.jpeg}).raise_for_status()
    assert [ordeal.site.shut_down(name) for name in list(ordeal.site.others)] == [0, 0, 0]
    faults = {each["subject"] for each in ordeal.site.get("/status") if each["level"] == "fault"}
    assert faults >= {"Table", "Scoring"}
