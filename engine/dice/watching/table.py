"""What lay on the table, so that dice are counted once however often they are hidden and seen again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from engine.dice.types import Die
from engine.motion.arrival import IN_PLACE, Tracer, Way
from engine.motion.backdrop import DIFFERENT, Foreground, blend, foreground
from engine.motion.glimpse import NEIGHBOURS, Glimpse, Plane, Spot, discs, ring, share
from engine.motion.registration import is_blank, register

SAME_FACE = 0.93
"""A likeness above which another face is the detector's whim, not a die turned over."""
GONE = 0.45
"""A likeness below which a die is gone, rather than out of focus."""
BLACK = 45
"""Levels of tone below the table, in every colour: the shadow of a low lamp."""
FIXTURE_S = 5.0
"""What reaches in and stays this long is part of the table."""


@dataclass(frozen=True)
class Seen(Spot):
    face: int

    @classmethod
    def of(cls, die: Die, scale: float) -> "Seen":
        return cls((die.x + 0.5) / scale - 0.5, (die.y + 0.5) / scale - 0.5, die.size / scale, die.face)


@dataclass(frozen=True)
class Table:
    backdrop: Glimpse
    """With the dice on it, and without the hands over it."""
    dice: Sequence[Seen]
    """The hidden ones too."""
    changed_at: float | None = None
    """When new dice were last seen, since the watch began."""


def usual_size(glimpse: Glimpse, dice: Sequence[Seen]) -> float:
    return median(die.size for die in dice) if dice else max(glimpse.shape) / 14


class Look:
    """The dice found in the newest glimpse, against the table as it lay."""

    def __init__(self, table: Table, history: Sequence[Glimpse], dice: Sequence[Seen], restless: Plane) -> None:
        self.now, self.restless = history[-1], restless
        self._history = history
        self._size = usual_size(self.now, [*dice, *table.dice])
        self.fit = register(table.backdrop, self.now, [*table.dice, *dice])
        dx, dy = self.fit.shift
        moved = [replace(die, x=die.x + dx, y=die.y + dy) for die in table.dice]
        self.before = Table(table.backdrop.shifted(self.fit.shift), moved, table.changed_at) if dx or dy else table
        self.dice = [die for die in dice if not self._is_half_hidden(die)]

    @cached_property
    def new(self) -> list[Seen]:
        """The dice that were not lying there before."""
        likeness = {die: self.now.likeness(self.before.backdrop, die) for die in self.dice}
        changed = [die for die in self.dice if likeness[die] < (SAME_FACE if self._turned(die) else IN_PLACE)]
        new = [die for die in changed if not self._stayed(die)]
        # A die that looks different, with the old face in the old place, is either newly lit or a coincidence.
        return changed if new and len(changed) == len(self.dice) and 2 * len(new) >= len(changed) else new

    @cached_property
    def over(self) -> Foreground:
        return foreground(self.now, self.before.backdrop, self._size)

    @cached_property
    def ways(self) -> set[Way]:
        """How the new dice came to be there."""
        backdrop = self.now if self.hidden_from_the_start else self.before.backdrop
        tracer = Tracer(self._history, backdrop, self._size, self.before.changed_at or -np.inf)
        return {tracer.way_to(die) for die in self.new}

    @property
    def flew(self) -> bool:
        """Whether any new die travelled on its own."""
        return bool(self.ways & {Way.THROWN, Way.SLID})

    @property
    def same_faces(self) -> bool:
        return sorted(die.face for die in self.dice) == sorted(die.face for die in self.before.dice)

    @property
    def only_jolted(self) -> bool:
        """The same faces in the same pattern, as when the table or the camera is knocked."""
        if not self.same_faces:
            return False
        slip = np.mean([(d.x, d.y) for d in self.dice], 0) - np.mean([(d.x, d.y) for d in self.before.dice], 0)
        dx, dy = slip if len(self.dice) > 1 else (0, 0)
        same_pattern = all(
            any(old.face == die.face and die.distance(old.x + dx, old.y + dy) < 0.4 for old in self.before.dice)
            for die in self.dice
        )
        # A throw can repeat the pattern by chance.
        return self.fit.lost or (same_pattern and self.ways != {Way.THROWN})

    @property
    def held(self) -> bool:
        """Whether a new die lies on a hand: on something that reaches in, and is neither table nor shadow."""
        table = np.median(self.now.tone[::4, ::4].reshape(-1, 3), axis=0)
        for around in map(self._around, self.new):
            if share(self.over.reaching, around) > 0.55:
                against_table = np.median(self.now.tone[around & self.over.reaching > 0], axis=0) - table
                if np.abs(against_table).max() > DIFFERENT and against_table.max() > -BLACK:
                    return True
        return False

    @property
    def hidden_from_the_start(self) -> bool:
        """Whether the new dice lie where a hand was when the watch began."""
        gone = self.over.withdrawn
        return self.before.changed_at is None and all(share(gone, self._around(die)) > 0.4 for die in self.new)

    def table(self, still_for: float) -> Table:
        """The table to remember from now on."""
        if not self.dice and is_blank(self.now, self.before.backdrop):
            return self.before
        hidden = [die for die in self.before.dice if self._is_hidden(die)] if not self.new else []
        unseen: Plane = self.restless if still_for > FIXTURE_S else self.restless | self.over.reaching
        keep = cv2.dilate(unseen, NEIGHBOURS, iterations=2) & ~discs(self.now.shape, self.new, 0.9)
        backdrop = blend(self.before.backdrop, self.now, keep | discs(self.now.shape, hidden, 1.6))
        return Table(backdrop, [*self.dice, *hidden], self.now.at if self.new else self.before.changed_at)

    def _around(self, die: Seen) -> Plane:
        return ring(self.now.shape, die, [*self.dice, die])

    def _stayed(self, die: Seen) -> bool:
        return any(old.face == die.face and die.distance(old.x, old.y) < 0.2 for old in self.before.dice)

    def _turned(self, die: Seen) -> bool:
        return any(old.face != die.face and die.distance(old.x, old.y) < 0.4 for old in self.before.dice)

    def _is_half_hidden(self, die: Seen) -> bool:
        """Under a finger or a stick, an old die shows another face."""
        if self._stayed(die) or not any(die.distance(old.x, old.y) < 0.6 for old in self.before.dice):
            return False
        return share(self.over.reaching, discs(self.now.shape, [die], 0.7)) > 0

    def _is_hidden(self, old: Seen) -> bool:
        """Whether a die that was not found may still be there."""
        if any(die.distance(old.x, old.y) < 0.6 for die in self.dice):
            return False
        around = ring(self.now.shape, old, self.before.dice)
        return (
            share(self.over.changed, around) > 0.6
            or share(self.over.reaching | self.restless, discs(self.now.shape, [old], 0.8)) > 0
            or self.before.backdrop.likeness(self.now, old) > GONE
        )
