"""The recorded people, split into folds."""

from dataclasses import dataclass
from pathlib import Path

from engine.rps.rules import Game
from webapp.opponent.recordings import read_recordings

FOLDS = 5


@dataclass(frozen=True)
class Person:
    source: str
    fold: int
    game: Game


def people_in(datasets: Path) -> list[Person]:
    """Players 2k-1 and 2k share a fold, since they may be the two sides of one game."""
    return [
        Person(path.stem, (int(recording.player) - 1) // 2 % FOLDS, recording.game)
        for path in sorted((datasets / "rps").glob("*.csv"))
        for recording in read_recordings(path)
    ]
