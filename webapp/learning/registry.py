"""What can be trained. A use registers its families and trainers as its app starts."""

from dataclasses import dataclass
from datetime import timedelta


@dataclass(frozen=True)
class Family:
    """Models that take each other's place. With no version active, readers use the one that ships."""

    name: str
    label: str


@dataclass(frozen=True)
class Trainer:
    name: str
    label: str
    target: str
    """`module:function`, imported only in the child process. It takes a `jobs.Report` and gives a `jobs.Outcome`."""
    time_limit: timedelta = timedelta(hours=1)


FAMILIES: dict[str, Family] = {}
TRAINERS: dict[str, Trainer] = {}


def register(*things: Family | Trainer) -> None:
    for thing in things:
        if isinstance(thing, Family):
            FAMILIES[thing.name] = thing
        else:
            TRAINERS[thing.name] = thing
