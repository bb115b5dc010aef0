import numpy as np
import pytest

from engine.rps import scores
from engine.rps.minds import odds_through, sample
from engine.rps.people import simulated_game
from engine.rps.reader.mind import ALLOWANCE, INCOME
from engine.rps.rules import MOVES, PAYOFF, outcome
from engine.rps.strategies import STRATEGIES, shipped, strategy_from


def live(strategy, human, games, rounds):
    """Games x rounds of the robot's expected gain against `human(round, odds, past)`; `past` is rounds x 2 x games."""
    rng, mind, past, gains = np.random.default_rng(0), strategy(games), [rng_moves(games)] * 2, []
    for round in range(rounds):
        odds = mind.odds()
        moves = sample(odds, rng.random(games)), human(round, odds, past) % 3
        gains.append((odds * PAYOFF.T[moves[1]]).sum(axis=1))
        past.append(moves)
        mind.see(*moves)
    return np.transpose(gains)


def rng_moves(games):
    return np.random.default_rng(1).integers(3, size=(2, games))


def test_the_rules():
    winners = {(robot, human) for robot in MOVES for human in MOVES if outcome(robot, human) == "robot"}
    assert winners == {("paper", "rock"), ("scissors", "paper"), ("rock", "scissors")}
    gain = {"robot": 1, "draw": 0, "human": -1}
    assert PAYOFF.tolist() == [[gain[outcome(robot, human)] for human in MOVES] for robot in MOVES]


def test_a_draw_picks_the_move_whose_interval_it_falls_in():
    assert sample(np.array([0.25, 0.5, 0.25]), np.array([0, 0.24, 0.25, 0.74, 0.75, 1])).tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("name", STRATEGIES)
def test_changing_the_current_or_later_moves_never_changes_a_choice(name):
    game = simulated_game(40, np.random.default_rng(0))
    altered = [np.vstack([game[:cut], (game[cut:] + shift) % 3]) for cut in range(40) for shift in ([1, 2], [0, 1])]
    whole, *others = odds_through(shipped(name), [game, *altered])
    for index, odds in enumerate(others):
        assert odds[: index // 2 + 1] == pytest.approx(whole[: index // 2 + 1], abs=1e-4)
    assert name in ("frequency", "random") or not np.allclose(others[0], whole)


def test_a_game_is_played_alike_whatever_games_are_beside_it():
    rng = np.random.default_rng(0)
    games = [simulated_game(rounds, rng) for rounds in (5, 30, 1, 20, 30)]
    for game, odds in zip(games, odds_through(shipped("default"), games), strict=True):
        assert odds == pytest.approx(odds_through(shipped("default"), [game])[0], abs=1e-4)


@pytest.mark.parametrize("name", STRATEGIES)
def test_the_edge_against_a_random_player_is_nil(name):
    rng = np.random.default_rng(2)
    gains = live(shipped(name), lambda *_: rng.integers(3, size=100), 100, 150)
    assert abs(100 * gains.mean()) < 2  # Three standard errors.


@pytest.mark.parametrize(
    "human",
    [
        lambda round, odds, past: np.zeros(4, int),
        lambda round, odds, past: past[-1][1] + 1,
        lambda round, odds, past: past[-1][0] + 1,
        lambda round, odds, past: past[-2][0],
        lambda round, odds, past: np.full(4, [0, 0, 2, 1, 0, 2, 2][round % 7]),
        lambda round, odds, past: past[-1][1] + (past[-1][1] - past[-1][0] + 2) % 3 * 2,
    ],
    ids=["rocks", "climbs", "beats the last", "copies late", "a cycle of seven", "turns by the result"],
)
def test_the_default_learns_a_habit(human):
    assert live(shipped("default"), human, 4, 80)[:, 50:].mean() > 0.85


def test_the_default_follows_a_change_of_habit():
    gains = live(shipped("default"), lambda round, odds, past: past[-1][1] + (round < 60), 4, 90)
    assert gains[:, 75:].mean() > 0.85


def test_one_who_knows_its_odds_cannot_milk_it_even_by_feeding_it_first():
    feeds_below = np.array([0, 0.4, 0.6, 0.9])

    def milker(round, odds, past):
        return np.where(odds.max(axis=1) < feeds_below, 0, (odds @ PAYOFF).argmin(axis=1))

    running = live(shipped("default"), milker, 4, 1200).cumsum(axis=1)
    assert running[0, -1] < -ALLOWANCE, "the milker must be able to win"
    assert np.all(running > -ALLOWANCE - INCOME * np.arange(1, 1201))


def test_frequency_answers_each_move_as_often_as_people_play_it():
    mind = strategy_from("frequency", {"move_counts": np.array([6, 3, 1])})(1)
    assert dict(zip(MOVES, mind.odds()[0], strict=True)) == {"paper": 0.6, "scissors": 0.3, "rock": 0.1}


def test_edge_is_pooled_over_rounds_not_players():
    assert scores.edge([np.ones(3), -np.ones(1)])[0] == 50
    assert scores.edge([np.ones(3), -np.ones(1)], first=1)[0] == 0
