"""The one habit that a player's rounds show most clearly, if they show any."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.rps.rules import MOVES, Game

SENTENCES = {
    "rock": "You played rock {times} times out of {out_of}.",
    "paper": "You played paper {times} times out of {out_of}.",
    "scissors": "You played scissors {times} times out of {out_of}.",
    "repeats": "You played the same move again {times} times out of {out_of}.",
    "changes": "You changed your move {times} times out of {out_of}.",
    "climbs": "You went round in the order rock, paper, scissors {times} times out of {out_of}.",
    "descends": "You went round in the order rock, scissors, paper {times} times out of {out_of}.",
    "third_move": "After two different moves, you played the third one {times} times out of {out_of}.",
    "copies": "You copied my last move {times} times out of {out_of}.",
    "beats_last": "You played what beats my last move {times} times out of {out_of}.",
    "loses_to_last": "You played what loses to my last move {times} times out of {out_of}.",
    "stays_after_win": "After a win, you kept your move {times} times out of {out_of}.",
    "stays_after_loss": "After a loss, you kept your move {times} times out of {out_of}.",
    "copies_after_loss": "After a loss, you took my winning move {times} times out of {out_of}.",
    "beats_after_loss": "After a loss, you played what would have won {times} times out of {out_of}.",
}
RECENT_ROUNDS = 100
_MOST_LUCK = 0.005
"""For each habit. Over all of them, under one random player in twenty is told of one."""


@dataclass(frozen=True)
class Habit:
    key: str
    """One of `SENTENCES`."""
    times: int
    out_of: int

    @property
    def sentence(self) -> str:
        return SENTENCES[self.key].format(times=self.times, out_of=self.out_of)


def habit_of(history: Game) -> Habit | None:
    habits = [Habit(key, int(kept.sum()), len(kept)) for key, kept in _occasions(history[-RECENT_ROUNDS:])]
    clearest = min(habits, key=_luck)
    return clearest if _luck(clearest) < _MOST_LUCK else None


def _occasions(history: Game) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """For each habit, whether the player kept to it on each occasion. Of two that tie, the first is told."""
    robot, human = history.T
    turn, answer, result = np.diff(human) % 3, (human[1:] - robot[:-1]) % 3, (human - robot)[:-1] % 3
    yield from ((move, human == code) for code, move in enumerate(MOVES))
    yield from ((key, turn == step) for step, key in enumerate(("repeats", "climbs", "descends")))
    yield from ((key, answer == step) for step, key in enumerate(("copies", "beats_last", "loses_to_last")))
    yield "changes", turn != 0
    yield "third_move", (turn[1:] == turn[:-1])[turn[:-1] != 0]
    yield "stays_after_win", turn[result == 1] == 0
    yield "stays_after_loss", turn[result == 2] == 0
    yield "copies_after_loss", answer[result == 2] == 0
    yield "beats_after_loss", answer[result == 2] == 1


def _luck(habit: Habit) -> float:
    """How often a random player would do it this many times or more."""
    chance, tries = 2 / 3 if habit.key == "changes" else 1 / 3, habit.out_of
    return sum(math.comb(tries, k) * chance**k * (1 - chance) ** (tries - k) for k in range(habit.times, tries + 1))
