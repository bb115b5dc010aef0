"""What each way of dealing takes for a roll, once new dice lie at rest."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.dice.watching.table import Look
from engine.motion.arrival import Way

SOME_MOVED = "Only some of the dice moved."
NOT_THROWN = "The dice may have been touched, or not properly thrown."
SLID = "The dice seem to have slid without tumbling."
NO_LID = "The dice were shaken with the lid off."


@dataclass(frozen=True)
class Roll:
    doubt: str | None = None


@dataclass(frozen=True)
class Trigger:
    judge: Callable[[Look, int | None], Roll | None]
    least_settle: float = 0
    patience: float = 1.0
    """Seconds of stillness to wait for dice that are missing."""
    lidded: bool = False


def _thrown(look: Look, count: int | None) -> Roll | None:
    if look.only_jolted:
        return None
    whole = len(look.new) >= (count or len(look.dice))
    if whole and not look.same_faces and not look.hidden_from_the_start:
        return Roll()
    ways = look.ways
    if look.hidden_from_the_start and not look.flew:
        return None
    if not look.flew and ways != {Way.APPEARED} and look.same_faces:
        return None  # Gathered up, or nudged.
    if whole:
        return Roll()
    if ways == {Way.HANDLED}:
        return None
    return Roll(SOME_MOVED if len(look.new) < len(look.dice) else None)


def _thrown_at_craps(look: Look, count: int | None) -> Roll | None:
    ways = look.ways
    if look.only_jolted or ways in ({Way.HANDLED}, {Way.HANDLED, Way.APPEARED}):
        return None
    if len(look.new) > (count or 2) + 1 and Way.HANDLED in ways:
        return None  # The dice offered to a new shooter.
    if not look.flew and (len(look.new) < len(look.dice) <= (count or 2) or (Way.HANDLED in ways and look.same_faces)):
        return None  # One die was turned while the other lay still, or both were drawn together.
    if ways != {Way.THROWN}:
        return Roll(SLID if ways <= {Way.THROWN, Way.SLID} else NOT_THROWN)
    return Roll(SOME_MOVED if len(look.new) < min(len(look.dice), count or 2) else None)


def _shaken(look: Look, count: int | None) -> Roll | None:
    return None if look.only_jolted else Roll()


def _uncovered(look: Look, count: int | None) -> Roll | None:
    if look.only_jolted:
        return None
    return Roll(NO_LID if look.ways == {Way.THROWN} else None)


BY_NAME = {
    "throw": Trigger(_thrown),
    "craps": Trigger(_thrown_at_craps),
    # A shaker's pauses between pulses last under a second.
    "shaker": Trigger(_shaken, least_settle=1.2, lidded=True),
    # A dealer may draw the lid off slowly, one die at a time.
    "lid": Trigger(_uncovered, patience=5.0, lidded=True),
    "key": Trigger(lambda look, count: None, lidded=True),
}
