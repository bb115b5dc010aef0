import numpy as np
import pytest

from engine.rps import levels
from engine.rps.habits import habit_of
from engine.rps.minds import sample
from engine.rps.rules import PAYOFF, game_of
from engine.rps.strategies import shipped

# The human's next move from the last round, or None where the habit leaves it free.
HABITS = {
    "rock": lambda robot, human: 0,
    "paper": lambda robot, human: 1,
    "scissors": lambda robot, human: 2,
    "climbs": lambda robot, human: human + 1,
    "descends": lambda robot, human: human - 1,
    "copies": lambda robot, human: robot,
    "beats_last": lambda robot, human: robot + 1,
    "loses_to_last": lambda robot, human: robot - 1,
    "stays_after_win": lambda robot, human: human if PAYOFF[robot, human] < 0 else None,
    "stays_after_loss": lambda robot, human: human if PAYOFF[robot, human] > 0 else None,
    "copies_after_loss": lambda robot, human: robot if PAYOFF[robot, human] > 0 else None,
    "beats_after_loss": lambda robot, human: robot + 1 if PAYOFF[robot, human] > 0 else None,
}


@pytest.mark.parametrize("key", HABITS)
def test_a_habit_is_named(key):
    game = np.random.default_rng(0).integers(3, size=(100, 2), dtype=np.int8)
    for number in range(100):
        if (move := HABITS[key](*game[number - 1])) is not None:
            game[number, 1] = move % 3
    assert habit_of(game[1:]).key == key


@pytest.mark.parametrize(
    ("moves", "key"),
    [
        ("0" * 9 + "1" * 9 + "2" * 9, "repeats"),
        ("010121202" * 3, "changes"),
        ("012012012002102102100" * 4, "third_move"),
    ],
)
def test_a_habit_of_turning_is_named(moves, key):
    robot = np.random.default_rng(0).integers(3, size=len(moves))
    assert habit_of(np.column_stack([robot, list(map(int, moves))])).key == key


def test_the_sentence_gives_the_count():
    game = game_of([("paper", "rock"), ("rock", "rock"), ("scissors", "rock")] * 3)
    assert habit_of(game).sentence == "You played rock 9 times out of 9."
    assert [habit_of(game[:rounds]) for rounds in range(4)] == [None] * 4


@pytest.mark.parametrize("rounds", [9, 25])
def test_a_random_player_is_seldom_told_of_a_habit(rounds):
    games = np.random.default_rng(0).integers(3, size=(1000, rounds, 2), dtype=np.int8)
    assert np.mean([bool(habit_of(game)) for game in games]) < 0.05


def test_matching_keeps_a_game_close_that_full_strength_runs_away_with():
    def lead(level):
        rng, mind, game, lead = np.random.default_rng(0), shipped("default")(1), np.zeros((60, 2), np.int8), 0
        for number, round in enumerate(game):
            round[0] = sample(levels.eased(mind.odds()[0], levels.effort(level, game[:number], lead)), rng.random())
            mind.see(*round[:, None].astype(int))
            lead += PAYOFF[*round]
        return lead

    assert abs(lead("match")) <= 1
    assert lead("full") > 50


def test_matching_tries_harder_against_one_who_has_been_winning():
    won, lost = game_of([("rock", "paper")] * 3), game_of([("paper", "rock")] * 3)
    assert levels.effort("match", won, 0) > levels.effort("match", won[:0], 0) > levels.effort("match", lost, 0)
