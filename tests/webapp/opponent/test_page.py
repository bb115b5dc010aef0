from dataclasses import astuple
from datetime import timedelta

import pytest
from django.utils import timezone

from webapp.opponent.statistics import Share, statistics
from webapp.rounds.changes import round_void

WON, LOST, DRAWN = (1, 0), (0, 1), (2, 2)


def test_an_interval_is_wilsons():
    assert astuple(Share.of(81, 263)) == pytest.approx((30.80, 25.53, 36.62), abs=0.01)


def test_results_are_by_strategy_level_and_time_as_the_rounds_now_stand(play):
    play("a", [WON, WON, LOST], at=timezone.now() - timedelta(days=20))
    *_, wrong = play("a", [WON, DRAWN, LOST])
    play("b", [LOST], strategy="gmm")
    [alone] = play("c", [WON], level="match")
    for round in (wrong, alone):
        round_void(round, round.version, "why", actor="test")
    found = statistics()
    assert [(r.strategy, r.total.rounds, r.total.edge) for r in found.records] == [("default", 5, 40), ("gmm", 1, -100)]
    assert [sums.rounds for sums in found.records[0].steps.values()] == [3, 2]
    assert found.total.shares["rock"].value == 50
    assert statistics(since=timezone.now() - timedelta(days=1)).total.rounds == 3
    assert not statistics("other").records


def test_the_page_from_no_kiosk_to_a_first_mixture(client_of, request, work):
    auditor = client_of("auditor")
    assert "No kiosk yet" in auditor.get("/robot").text
    play = request.getfixturevalue("play")
    assert "No rounds yet" in auditor.get("/robot?station=%00&days=x").text
    play("a", [WON, WON, LOST, DRAWN])
    work()
    page = auditor.get("/robot?station=kiosk&days=7").text
    assert all(words in page for words in ("+25.0", "Version 1 has K = 1, on 1 row.", "4 requests merged"))
    assert "Refit now" not in page
    assert "Refit now" in client_of("operator").get("/robot").text
    assert client_of("screen", "kiosk").get("/robot").status_code == 403
