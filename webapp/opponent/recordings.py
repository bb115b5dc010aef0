"""Recorded games, from a table with the columns player, round, human and opponent. Needs no Django."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.rps.rules import MOVES, Game
from webapp.batch.tables import read_table

COLUMNS = ("player", "round", "human", "opponent")
_CODES: dict[str, int] = {move: code for code, move in enumerate(MOVES)}
_WHOLE_NUMBER = re.compile(r"(\d{1,15})(\.0+)?")


@dataclass(frozen=True)
class Recording:
    """One player's rounds, in the order of their numbers."""

    player: str
    game: Game
    rounds: list[int]
    lines: list[int]
    """Where each round stands in the file."""


def read_recordings(path: Path) -> list[Recording]:
    """In the order in which the players first appear."""
    players: dict[str, dict[int, tuple[int, int, int]]] = defaultdict(dict)
    for row in read_table(path, COLUMNS):
        player, number = row.parse("player", _player), row.parse("round", _round)
        if earlier := players[player].get(number):
            raise row.error(f"player {player} already has a round {number}, on line {earlier[0]}.")
        players[player][number] = row.line, row.parse("opponent", _move), row.parse("human", _move)
    recordings = []
    for player, rounds in players.items():
        numbers = sorted(rounds)
        table = np.array([rounds[number] for number in numbers])
        recordings.append(Recording(player, table[:, 1:].astype(np.int8), numbers, table[:, 0].tolist()))
    return recordings


def _player(text: str) -> str:
    if not text:
        raise ValueError("every row names its player")
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(text)) else text  # A spreadsheet may save 7 as 7.0.


def _round(text: str) -> int:
    if not (number := _WHOLE_NUMBER.fullmatch(text)):
        raise ValueError("write a whole number")
    return int(number[1])


def _move(text: str) -> int:
    if (code := _CODES.get(text.lower())) is None:
        raise ValueError("write rock, paper or scissors")
    return code
