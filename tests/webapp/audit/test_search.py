import html
import random
import re
from datetime import UTC, datetime, timedelta

import pytest

from webapp.audit import search
from webapp.audit.commands import FILTERS
from webapp.rounds import changes
from webapp.rounds.models import Round
from webapp.stations.services import station_add, station_change


def found(client, **query):
    answer = client.get("/api/audit/rounds", query)
    assert answer.status_code == 200, answer.content
    return [round["id"] for round in answer.json()["items"]]


def test_any_mix_of_filters_finds_just_the_rounds_that_match(play, table, auditor):
    chance, other = random.Random(1), station_add("other", "dice", actor="test")
    start = datetime(2026, 3, 1, tzinfo=UTC)
    for _ in range(40):
        station = chance.choice([table, other])
        station_change(station.slug, dealer=chance.choice(["Ann", "Bo"]), equipment=chance.choice("AB"), actor="test")
        faces, time = sorted(chance.choices([1, 2, 3], k=2)), start + timedelta(hours=chance.randrange(9))
        play(*faces, station=station, sure=chance.random() < 0.7, captured_at=time)
    rounds = list(Round.objects.order_by("-captured_at", "-id"))
    for _ in range(40):
        like = chance.choice(rounds)
        tests = {
            "station": (like.station_id, lambda round, value: round.station_id == value),
            "status": (like.status, lambda round, value: round.status == value),
            "dealer": (like.dealer, lambda round, value: round.dealer == value),
            "equipment": (like.equipment, lambda round, value: round.equipment == value),
            "total": (like.total, lambda round, value: sum(round.result["faces"]) == value),
            "face": (like.result["faces"][0], lambda round, value: value in round.result["faces"]),
            "result": (like.summary, lambda round, value: round.summary == value),
            "since": (like.captured_at, lambda round, value: round.captured_at >= value),
            "until": (like.captured_at + timedelta(hours=1), lambda round, value: round.captured_at < value),
        }
        chosen = dict(chance.sample(list(tests.items()), chance.randint(1, 3)))
        expected = [round.pk for round in rounds if all(test(round, value) for value, test in chosen.values())]
        assert found(auditor, **{name: value for name, (value, _) in chosen.items()}) == expected


def test_pages_give_each_round_once_though_times_tie_and_play_goes_on(play, auditor, monkeypatch):
    monkeypatch.setattr(search, "MOST_COUNTED", 5)
    ids = [play(1, 2, captured_at=datetime(2026, 3, 1 + n // 4, tzinfo=UTC)).pk for n in range(8)]
    pages = [auditor.get("/api/audit/rounds?limit=3").json()]
    while pages[-1]["next"]:
        play(3, 3)
        pages.append(auditor.get(f"/api/audit/rounds?limit=3&before={pages[-1]['next']}").json())
    assert [round["id"] for page in pages for round in page["items"]] == ids[::-1]
    assert [(page["count"], page["exact"]) for page in pages] == [(5, False), (5, True), (2, True)]


def test_a_gaming_day_crosses_midnight_and_a_change_of_the_clocks(play, auditor, las_vegas):
    # From 06:00 on 7 March, eight hours behind UTC, to 06:00 on the 8th, seven behind.
    times = ["07T13:59:59", "07T14:00:00", "08T09:30:00", "08T12:59:59", "08T13:00:00"]
    ids = [play(1, 2, captured_at=datetime.fromisoformat(f"2026-03-{time}Z")).pk for time in times]
    assert found(auditor, day="2026-03-07") == ids[3:0:-1]
    assert found(auditor, since="2026-03-08 01:30", until="2026-03-08T13:00Z") == ids[3:1:-1]
    page = auditor.get("/audit", {"since": "2026-03-08T09:30:00Z"}).text
    assert 'value="2026-03-08T01:30:00"' in page


def test_changed_by_finds_anyone_in_the_history(play, auditor):
    round, _ = play(1, 2), play(1, 2)
    changes.round_correct(round, 1, {"faces": [1, 3]}, "Misread", actor="ann")
    changes.round_void(round, 2, "No roll", actor="bo")
    assert found(auditor, changed_by="ann") == found(auditor, changed_by="bo") == [round.pk]
    assert found(auditor, change="corrected") == [round.pk]
    assert found(auditor, change="corrected", changed_by="bo") == []


def test_a_result_is_found_as_people_type_it_and_a_face_is_a_whole_word(play, auditor):
    round, _ = play(2, 5), play(12, 15)
    for typed in ("2 5", " 5  2", "5,2", "2-5"):
        assert found(auditor, result=typed) == [round.pk]
    assert found(auditor, face="2") == [round.pk]
    assert found(auditor, face="%") == []
    Round.objects.filter(pk=round.pk).update(summary="2 Écu, 1 dime, 3 penny")
    for word in ("Écu", "DIME", "penny"):
        assert found(auditor, face=word) == [round.pk]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("day=yesterday", "day: "),
        ("day=9999-12-31", "year is out of range"),
        ("since=0001-01-01T00:00", "year is out of range"),
        ("total=99999999999999999999", "total: "),
        ("status=won", "status: "),
        ("dealer=%00", "dealer: "),
        ("station=nowhere", "no station nowhere"),
        ("since=2026-02-01&until=2026-01-01", "No time is left"),
        ("before=77777", "no round 77777"),
    ],
)
def test_a_bad_search_is_refused_with_its_cause(auditor, query, said):
    for path in ("/audit", "/api/audit/rounds"):
        answer = auditor.get(f"{path}?{query}")
        assert (answer.status_code, said.lower() in answer.text.lower()) == (422, True)


def test_the_page_takes_its_own_empty_form_and_keeps_names_as_text(play, auditor):
    station_change("table", dealer="<b>Ann</b> & co", actor="test")
    round = play(2, 5)
    empty = dict.fromkeys(FILTERS, "")
    page = auditor.get("/audit", empty | {"dealer": "<b>Ann</b> & co"}).text
    assert f'href="/rounds/{round.pk}"' in page
    assert "<b>Ann" not in page
    assert (
        b"<b>Ann</b> & co" in auditor.get(html.unescape(re.search(r'"(/api/audit/export.csv.*?)"', page)[1])).getvalue()
    )
    assert found(auditor, **empty) == [round.pk]


def test_a_token_of_one_station_sees_no_other(play, client_of):
    own, foreign = play(1, 2), play(1, 2, station=station_add("other", "dice", actor="test"))
    confined = client_of("auditor", "table")
    assert found(confined) == [own.pk]
    assert {event["station"] for event in confined.get("/api/audit/events").json()["items"]} == {"table"}
    assert confined.get(f"/api/audit/export.zip?round={foreign.pk}").status_code == 422
    for path in ("rounds", "events", "report", "reread", "export.csv", "export.zip", "checkpoint", "holds"):
        assert confined.get(f"/api/audit/{path}?station=other").status_code == 403


def test_the_command_has_every_filter():
    assert FILTERS.keys() == search.Search.model_fields.keys()


def test_events_are_found_by_topic_and_show_only_what_changed(play, auditor):
    play(1, 2)
    station_change("table", dealer="Ann", options={"count": 3}, actor="bo")
    first = auditor.get("/api/audit/events?type=station&limit=1").json()
    second = auditor.get(f"/api/audit/events?type=station&before={first['next']}").json()
    assert [event["type"] for event in first["items"] + second["items"]] == ["station.changed", "station.added"]
    assert "dealer: none → Ann · count: 2 → 3<" in auditor.get("/audit/events?actor=bo").text
