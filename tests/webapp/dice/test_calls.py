import random

import pytest
from django.core.files.base import ContentFile

from engine.dice.games import craps
from tests.support.dice import roll_jpeg
from tests.support.rounds import rolled
from webapp.dice.calls import called
from webapp.rounds import changes, tasks
from webapp.rounds.panels import render_panel
from webapp.stations.services import station_add


@pytest.fixture
def table(db):
    return station_add("craps", "dice", options={"game": "craps"}, actor="test")


def calls(table, latest=100):
    return called(list(table.rounds.order_by("-place")[:latest]))


def words(table):
    return [each.call and each.call.words for each in reversed(calls(table))]


def test_a_correction_a_void_and_an_insertion_each_change_what_followed(table):
    first, second = rolled(table, 2, 4), rolled(table, 3, 4)
    assert words(table) == ["Easy 6: the point is 6", "Seven out: new shooter"]

    changes.round_enter(table, {"faces": [3, 3]}, "Missed", actor="boss", before=second)
    assert words(table) == ["Easy 6: the point is 6", "Hard 6, point made", "7, a natural"]

    changes.round_correct(first, first.version, {"faces": [1, 4]}, "Misread", actor="boss")
    assert words(table) == ["5: the point is 5", "Hard 6", "Seven out: new shooter"]

    changes.round_void(first, first.version, "No roll", actor="boss")
    assert words(table) == [None, "Hard 6: the point is 6", "Seven out: new shooter"]


def test_calls_after_a_doubtful_roll_are_provisional_and_kept_off_the_board(table):
    doubtful = rolled(table, 4, 5, sure=False)
    assert "die-" not in render_panel(table, "board")
    rolled(table, 3, 6)
    assert calls(table)[0].provisional
    assert "point is" not in render_panel(table, "board")

    changes.round_confirm(doubtful, doubtful.version, actor="boss")
    assert not calls(table)[0].provisional
    assert "9, point made" in render_panel(table, "board")


def test_the_latest_call_agrees_with_a_replay_from_the_first_roll(table):
    rng, point = random.Random(4), None
    for roll in range(120):
        # A long run with no seven reaches back past several batches.
        faces = (rng.randint(1, 6), rng.randint(1, 6)) if roll < 25 else (rng.randint(1, 3), rng.randint(1, 3))
        rolled(table, *faces)
        expected = craps(faces, point)
        point = expected.point
        assert calls(table, latest=1)[0].call == expected


def test_a_withheld_result_is_nowhere_until_betting_closes(client_of):
    table = station_add("bowl", "dice", options={"game": "sic bo", "withhold": True}, actor="test")
    boss = client_of("operator")
    sent = boss.post("/api/stations/bowl/rounds", {"image": ContentFile(roll_jpeg([2, 2, 5]), "roll.jpg")}).json()["id"]
    tasks.score(sent)
    assert boss.get(f"/api/rounds/{sent}").json()["result"] is None
    assert boss.get(f"/api/rounds/{sent}/images/0").status_code == 409
    assert all("die-" not in render_panel(table, panel) for panel in ("card", "live", "board"))

    assert boss.post("/api/stations/bowl/release").status_code == 200
    tasks.score(sent)
    assert boss.get("/api/stations/bowl/calls").json()[0]["call"]["words"] == "2, 2, 5: 9, Small"
    assert boss.post("/api/stations/bowl/release").status_code == 409
