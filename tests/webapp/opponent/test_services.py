from collections import Counter

import numpy as np
import pytest

from engine.rps import mixture
from engine.rps.minds import odds_through
from engine.rps.rules import MOVES, game_of
from engine.rps.strategies import STRATEGIES, shipped
from webapp.opponent import counting, services
from webapp.rounds.changes import round_correct, round_void
from webapp.rounds.models import Round

ROCKS = game_of([("paper", "rock")] * 40)


def test_histories_and_sums_follow_voids_and_corrections(play):
    rng = np.random.default_rng(0)
    rounds = [play(player, rng.integers(3, size=(1, 2)))[0] for player in rng.choice(["a", "b"], 30).tolist()]
    play("a", [(0, None)])
    for round in rng.choice(rounds, 25):
        if round.status == "scored" and rng.random() < 0.6:
            round_void(round, round.version, "why", actor="test")
        else:
            round_correct(round, round.version, {"human": MOVES[rng.integers(3)]}, "why", actor="test")

    standing = [round.result for round in Round.objects.filter(status="scored").order_by("pk") if round.result["human"]]
    games = {name: game_of((r["robot"], r["human"]) for r in standing if r["player"] == name) for name in "ab"}
    assert 10 < len(standing) < 30
    assert all(np.array_equal(counting.history_of(player), game) for player, game in games.items())
    patterns = np.concatenate([mixture.patterns_of(game) for game in games.values()])
    assert np.array_equal(counting.pattern_counts(), np.bincount(patterns, minlength=mixture.PATTERNS))
    assert counting.move_counts().tolist() == [sum(r["human"] == move for r in standing) for move in MOVES]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_meets_a_new_player_and_names_its_model(play, strategy):
    choice = services.choose(strategy, counting.history_of("new"), "match")
    assert choice.move in MOVES
    assert choice.model.startswith(strategy)


def test_the_level_decides_how_hard_it_tries(db):
    def usual(level, lead):
        return Counter(services.choose("default", ROCKS, level, lead).move for _ in range(15)).most_common(1)[0][0]

    assert [usual("full", 3), usual("match", 3)] == ["paper", "scissors"]


def test_kept_minds_answer_as_fresh_ones_do(db):
    game = np.random.default_rng(1).integers(3, size=(12, 2), dtype=np.int8)
    [fresh], current = odds_through(shipped("default"), [game]), services.current_model("default")
    for rounds in (0, 1, 2, 2, 3, 9, 10, 4, 0, 11):
        assert services._odds_after(current, game[:rounds]) == pytest.approx(fresh[rounds])


def test_live_moves_are_drawn_afresh(db):
    assert {services.choose("random", ROCKS).move for _ in range(80)} == set(MOVES)


def test_comparing_gives_visitors_every_strategy_at_full_strength():
    assert {services.assign("compare", "match") for _ in range(200)} == {(name, "full") for name in STRATEGIES}
    assert services.assign("gmm", "match") == ("gmm", "match")


def test_it_falls_back_on_chance_while_strangers_keep_beating_it(play):
    def moves():
        return {services.choose("default", ROCKS).move for _ in range(60)}

    assert moves() == {"paper"}
    for stranger in range(10):
        play(str(stranger), [(0, 1)] * 4)
    assert moves() == set(MOVES)
