"""The whole path, through a real server: HTTP, Celery, the database and sockets."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from engine.dice.acting.dealer import Dealer
from engine.dice.acting.scripts import SCRIPTS, play
from engine.dice.render import presets
from tests.support.dice import roll_jpeg
from tests.support.installation import Installation, eventually
from webapp.rounds.feed import BATCH


def next_of(socket, type):
    while (message := json.loads(socket.recv(60)))["type"] != type:
        pass
    return message


def test_an_upload_is_scored_and_its_bytes_are_kept(server):
    server.station("upload", count=3)
    picture = roll_jpeg([5, 2, 3])
    round = server.upload("upload", picture)
    assert (round["status"], round["result"]["faces"], round["result"]["sure"]) == ("scored", [2, 3, 5], True)
    assert server.admin.get(f"/api/rounds/{round['id']}/images/0").content == picture


def test_a_missing_die_goes_to_review(server):
    server.station("short", count=3)
    round = server.upload("short", roll_jpeg([5, 2]))
    assert round["status"] == "review"
    assert round["result"]["reason"]


def test_one_key_makes_one_round_however_it_is_raced(server):
    server.station("keys", count=2)
    picture = roll_jpeg([1, 6])
    with ThreadPoolExecutor(8) as pool:
        raced = pool.map(lambda _: server.upload("keys", picture, **{"Idempotency-Key": "a"})["id"], range(8))
    assert len(set(raced)) == 1
    server.upload("keys", picture, **{"Idempotency-Key": "b"})
    server.upload("keys", picture)
    server.upload("keys", picture)
    assert server.get("/stations/keys/rounds")["count"] == 4


@pytest.mark.parametrize(
    ("case", "data", "status", "cause"),
    [
        ("text", lambda: b"%PDF-1.7 not a picture", 422, "not a picture"),
        ("cut", lambda: roll_jpeg([1])[:4000], 422, "cut short"),
        ("huge", lambda: bytes(53_000_000), 413, "50 MB"),
    ],
)
def test_a_bad_upload_names_its_cause_and_stores_nothing(server, case, data, status, cause):
    server.station(f"bad-{case}")
    answer = server.admin.post(f"/api/stations/bad-{case}/rounds", files={"image": data()})
    assert answer.status_code == status
    assert cause in answer.json()["detail"]
    assert server.rounds(f"bad-{case}") == []


def test_a_misspelt_field_is_refused_by_name(server):
    server.station("typo", count=1)
    answer = server.admin.post("/api/stations/typo/shift", json={"daeler": "A"})
    assert (answer.status_code, "daeler" in answer.json()["detail"]) == (422, True)


def test_a_socket_resumes_by_number_with_nothing_missed(server):
    server.station("feed", count=1)
    with server.socket("/ws/stations/feed/events") as socket:
        next_of(socket, "hello")
        first = server.upload("feed", roll_jpeg([4]))
        seen = next_of(socket, "round.read")
    assert (seen["round"], seen["data"]["result"]["faces"]) == (first["id"], [4])

    missed = [server.upload("feed", roll_jpeg([face]))["id"] for face in (1, 2)]
    with server.socket(f"/ws/events?after=feed:{seen['number']}") as socket:
        events = [next_of(socket, "round.read") for _ in missed]
    assert [(event["round"], event["number"]) for event in events] == [
        (missed[0], seen["number"] + 2),
        (missed[1], seen["number"] + 4),
    ]


def test_a_long_catch_up_gives_every_event_and_then_one_panel(server):
    server.station("long", count=1)
    for dealer in range(BATCH + 5):
        server.post("/stations/long/shift", dealer=str(dealer))
    with server.socket("/ws/stations/long/events?after=long:0&panel=card") as socket:
        next_of(socket, "hello")
        for number in range(1, BATCH + 7):
            assert json.loads(socket.recv())["number"] == number
        assert f"Dealer: {BATCH + 4}" in json.loads(socket.recv())["html"]


def test_a_socket_closes_when_its_token_is_revoked(server):
    token = server.post("/tokens", name="doomed", role="auditor")["token"]
    with server.socket("/ws/events", token) as socket:
        next_of(socket, "hello")
        doomed = next(each for each in server.get("/tokens") if each["name"] == "doomed")
        server.post(f"/tokens/{doomed['id']}/revoke")
        with pytest.raises(ConnectionClosed, match="4403"):
            next_of(socket, "nothing")


def test_another_site_cannot_open_a_socket(server):
    with pytest.raises(InvalidStatus, match="403"):
        server.socket("/ws/events", origin="http://elsewhere.example")


def test_a_simulated_camera_makes_the_rounds_that_were_thrown(server):
    dealer = Dealer(presets.controlled(7, die_size=44), 7, count=3, fps=30, loaded=0, cocked=0)
    outcomes = (moment.outcome for moment in play(SCRIPTS["throw"], dealer, 0.8) if moment.outcome)
    thrown = [sorted(next(outcomes).faces) for _ in range(2)]
    server.station("sim", source="sim:dice?rig=paper&count=3&seed=7&pause=0.8", count=3)
    with server.socket("/ws/stations/sim/video") as video:
        assert cv2.imdecode(np.frombuffer(video.recv(60), np.uint8), 1).shape == (480, 640, 3)
    rounds = eventually(lambda: (done := [r for r in server.rounds("sim") if r["result"]])[1:] and done)
    server.post("/stations/sim", retired=True)
    assert [round["result"]["faces"] for round in rounds[:2]] == thrown


def test_a_camera_that_cannot_be_reached_is_offline_with_an_alert_and_no_password(server):
    server.station("dark", source=f"http://guard:hunter2@127.0.0.1:{server.port}/no-camera")
    eventually(lambda: server.get("/stations/dark")["state"] == "offline")
    alerts = [alert for alert in server.get("/alerts") if alert["station"] == "dark"]
    assert [alert["type"] for alert in alerts] == ["offline"]
    with server.socket("/ws/stations/dark/events?after=dark:0") as socket:
        ledger = [next_of(socket, "station.added"), next_of(socket, "alert.raised")]
    assert "hunter2" not in json.dumps([ledger, server.get("/stations/dark"), server.log])
    server.post("/stations/dark", retired=True)


def test_rounds_outlive_a_kill_and_a_second_server_is_refused(tmp_path):
    with Installation(tmp_path) as own:
        own.run("station", "add", "t1", "--kind", "dice", "--count", "2")
        round = own.upload("t1", roll_jpeg([3, 3]))
        second = own.run("serve", "--port", "0", check=False)
        assert (second.returncode, "Another server" in second.stderr) == (1, True)
        own.stop(signal.SIGKILL)
        own.start()
        assert own.rounds("t1") == [round]
        assert own.stop() == 0
    assert "Traceback" not in own.log
