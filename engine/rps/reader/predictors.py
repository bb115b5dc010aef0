"""Simple guesses at the next move of either side, each learned from one game alone."""

import re
from dataclasses import dataclass

import numpy as np

from engine.rps.reader.arrows import ARROWS, Arrows
from engine.rps.rules import Codes

DEPTH = 6
"""How many rounds back a context may look."""
MATCHED_ROUNDS = 1000
DECAYS = np.array([0.6, 0.9, 1.0], np.float32)
_DOUBT = 2.0
"""How many imagined rounds of no habit each count starts with."""


@dataclass(frozen=True)
class Context:
    """Counts a move, as a turn from `base`, separately for each value of the terms in `given`.

    `h2` is the human's move two rounds ago and `r1` the robot's last; `odd` alternates. Sums are modulo three.
    """

    base: str = ""
    given: str = ""


ABOUT_THE_HUMAN = (
    Context(),
    Context("", "h1"),
    Context("", "r1"),
    Context("", "h1 r1"),
    Context("", "h1 h2"),
    Context("", "r1 r2"),
    Context("", "h1 h2 h3"),
    Context("", "h1 r1 h2 r2"),
    Context("", "h1 h2 h3 h4 h5"),
    Context("h1"),
    Context("r1"),
    Context("h2"),
    Context("r2"),
    Context("h3"),
    Context("h1", "odd"),
    Context("h1", "h1-r1"),
    Context("h1", "h1-h2"),
    Context("r1", "r1-r2"),
    Context("h1", "h1-r1 h1-h2"),
    Context("h1", "h1-r2 h1-r1"),
    Context("h1", "h1-h2 h2-h3"),
    Context("h1", "h1-r1 h1-h2 h2-r2"),
    Context("h1", "h1-h2 h2-h3 h3-h4"),
    Context("h1", "h1-r1 h1-h2 h2-r2 h2-h3 h3-r3"),
)
ABOUT_THE_ROBOT = (
    Context(),
    Context("", "r1"),
    Context("", "h1"),
    Context("", "h1 r1"),
    Context("", "r1 r2"),
    Context("", "r1 r2 r3"),
    Context("", "h1 r1 h2 r2"),
    Context("", "r1 r2 r3 r4 r5"),
    Context("r1"),
    Context("h1"),
    Context("r1", "h1-r1"),
)
"""What a player who studies the robot would expect of it."""

_CONTEXTS = ABOUT_THE_HUMAN + ABOUT_THE_ROBOT
_NAMES = [f"{side}{age}" for age in range(1, DEPTH + 1) for side in "rh"] + ["odd"]


def _column(term: str) -> list[int]:
    signs = {name: -1 if minus else 1 for minus, name in re.findall(r"(-?)(\w+)", term)}
    return [signs.get(name, 0) for name in _NAMES]


_TERMS = sorted({term for context in _CONTEXTS for term in (context.base, *context.given.split())})
_SUMS = np.array([_column(term) for term in _TERMS]).T
_BASES = np.array([_TERMS.index(context.base) for context in _CONTEXTS])
_PLACE_VALUES = np.array(
    [[3 ** c.given.split().index(term) if term in c.given.split() else 0 for c in _CONTEXTS] for term in _TERMS],
    np.float32,
)
_FIRST_CELLS = np.cumsum([0, *(3 ** len(context.given.split()) for context in _CONTEXTS)])
_AGES = np.array([max(map(int, re.findall(r"\d", f"0{context.base}{context.given}"))) for context in _CONTEXTS])
_SIDES = np.array([1] * len(ABOUT_THE_HUMAN) + [0] * len(ABOUT_THE_ROBOT))


class Counts:
    """What followed each context before, at several rates of forgetting."""

    SIZE = len(_CONTEXTS) * len(DECAYS)

    def __init__(self, games: int) -> None:
        self.rounds = 0
        self.recent = np.zeros((games, len(_NAMES)), np.intp)
        self._first_cells = _FIRST_CELLS[:-1] + _FIRST_CELLS[-1] * np.arange(games)[:, None]
        self._sums = np.zeros((games * _FIRST_CELLS[-1], len(DECAYS)), np.complex64)
        self._visits = np.zeros(self._sums.shape, np.float32)
        self._look()

    def see(self, moves: Codes) -> None:
        """`moves` is games x 2, the robot's first."""
        known = (self.rounds >= _AGES)[:, None]
        turns = ARROWS[moves[:, _SIDES]][..., None] * self._bases.conj()
        self._sums[self._cells] = self._sum * DECAYS + turns * known
        self._visits[self._cells] = self._visited * DECAYS + known
        self.rounds += 1
        self.recent[:, 2:-1] = self.recent[:, :-3]
        self.recent[:, :2], self.recent[:, -1] = moves, self.rounds % 2
        self._look()

    def _look(self) -> None:
        terms = (self.recent @ _SUMS) % 3
        self._cells = self._first_cells + (terms.astype(np.float32) @ _PLACE_VALUES).astype(np.intp)
        self._bases = ARROWS[terms[:, _BASES]][..., None]
        self._sum, self._visited = self._sums.take(self._cells, axis=0), self._visits.take(self._cells, axis=0)
        self.guesses: Arrows = (self._sum * self._bases * (1 / (self._visited + _DOUBT))).reshape(len(terms), -1)


class Echoes:
    """What each side did next, the last time that the longest run of moves was the same as now.

    The run is of the robot's moves, of the human's, or of both.
    """

    SIZE = 6

    def __init__(self, games: int) -> None:
        self._rounds = 0
        self._past = np.zeros((games, 3, MATCHED_ROUNDS), np.int8)  # Newest first.
        self._runs = np.zeros(self._past.shape, np.int8)
        self._games = np.arange(games)[:, None]
        self.guesses: Arrows = np.zeros((games, self.SIZE), np.complex64)

    def see(self, moves: Codes) -> None:
        now = np.column_stack([moves, moves[:, 0] * 3 + moves[:, 1]]).astype(np.int8)[..., None]
        seen = min(self._rounds, MATCHED_ROUNDS)
        runs = self._runs[..., :seen]
        runs += runs < 30
        runs *= self._past[..., :seen] == now
        self._past[..., 1 : seen + 1] = self._past[..., : min(seen, MATCHED_ROUNDS - 1)]
        self._past[..., :1] = now
        self._rounds += 1
        ages = self._runs[..., : seen + 1].argmax(axis=-1)
        longest = self._runs[self._games, range(3), ages].astype(np.float32)
        after = ARROWS[self._past[self._games, :2, ages]]
        self.guesses = (after * (longest / (longest + 4))[..., None]).reshape(len(moves), -1)
