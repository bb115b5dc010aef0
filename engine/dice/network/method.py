"""The network method from end to end."""

from math import exp

from engine.dice.network.doubts import doubt
from engine.dice.network.inspection import inspect
from engine.dice.network.looks import Look
from engine.dice.network.sessions import Networks, shipped
from engine.dice.network.survey import Survey, survey
from engine.dice.types import DiceReading, Die
from engine.types import Picture, Region


def version() -> str:
    return f"network-2-{shipped().digest}"


def read(
    picture: Picture,
    *,
    count: int | None,
    region: Region | None,
    die_size: float | None,
    networks: Networks | None = None,
) -> DiceReading:
    return conclude(inspect(networks or shipped(), picture, region, die_size), picture, count)


def locate(picture: Picture, *, count: int | None, region: Region | None, die_size: float | None) -> tuple[Die, ...]:
    """The count is not used, lest it conjure dice from clutter."""
    return tuple(map(_as_die, survey(shipped(), picture, region, die_size).dice))


def conclude(found: Survey, picture: Picture, count: int | None) -> DiceReading:
    return DiceReading(tuple(map(_as_die, _best_guess(found, count))), doubt(found, picture, count))


def _best_guess(found: Survey, count: int | None) -> list[Look]:
    """The count settles only what is doubtful, which leaves the reading unsure. No plain die is ever dropped."""
    if count is None:
        return found.dice
    everything = found.dice + found.maybes
    return everything[: max(count, len(everything) - len(found.doubtful))]


def _as_die(look: Look) -> Die:
    return Die(look.x, look.y, look.size, look.face, look.confidence / (1 + exp(-look.odds)), look.pips)
