"""One throw, one round: watches motion cheaply, and asks the detector only about what has come to rest."""

from dataclasses import dataclass

import cv2
import numpy as np

from engine.dice.reader import locate
from engine.dice.watching.table import FIXTURE_S, Look, Seen, Table, usual_size
from engine.dice.watching.triggers import BY_NAME
from engine.motion.arrival import IN_PLACE
from engine.motion.backdrop import blend, foreground
from engine.motion.glimpse import NEIGHBOURS, Glimpse, Plane, discs, share
from engine.motion.registration import is_dark
from engine.motion.sentry import PATIENCE_S, Sentry
from engine.motion.stillness import Stillness
from engine.types import Landing, Picture, Region

TRIGGERS = tuple(BY_NAME)
DEFAULT_SETTLE = 0.2

LOOK_EVERY_S = 0.06
"""At most, while something else in the picture still moves."""
AHEAD_S = 0.07
"""Dice are located this long before a rest is complete, when there is nothing else to do."""
LEAST_NEWS = 10
"""Pixels of a glimpse that must have changed and come to rest for such a look."""
BUSY_PATIENCE_S = 2.0
"""Further waiting for missing dice, where the picture never rests."""
LONGEST_LID_S = 300.0


@dataclass(frozen=True)
class _Waiting:
    """A landing that more dice may yet join."""

    landing: Landing
    table: Table
    found: int
    since: float


class DiceWatcher:
    def __init__(
        self,
        *,
        count: int | None,
        method: str,
        trigger: str = "throw",
        settle: float = DEFAULT_SETTLE,
        region: Region | None = None,
        die_size: float | None = None,
    ) -> None:
        if trigger not in BY_NAME:
            raise ValueError(f"The trigger must be one of: {', '.join(TRIGGERS)}.")
        self._count, self._method, self._region, self._die_size = count, method, region, die_size
        self._trigger = BY_NAME[trigger]
        self._settle = max(settle, self._trigger.least_settle)
        self._pressed = False
        self._table: Table | None = None
        self._begin(())

    @property
    def trouble(self) -> str | None:
        return self._sentry.trouble

    def press(self) -> None:
        self._pressed = True

    def see(self, frame: Picture, at: float) -> Landing | None:
        if frame.shape != self._shape:
            self._begin(frame.shape)
        glimpse = self._stillness.see(frame, at)
        # A camera that wakes up dark has not yet seen what was lying there. Under a lid, nobody has.
        if self._table is None or (is_dark(self._table.backdrop) and not self._trigger.lidded):
            self._table = Table(glimpse, [] if is_dark(glimpse) else self._locate(frame))
            self._looked, self._in_view = glimpse, bool(self._table.dice)
        self._locate_ahead(frame)
        landing = self._look(frame, self._table) if self._is_worth_a_look(glimpse, self._table) else None
        self._sentry.see(glimpse, self._table.dice, in_view=self._in_view or not self._trigger.lidded)
        return landing or self._stop_waiting(at)

    def _begin(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._stillness = Stillness(self._settle, self._region, self._die_size)
        self._sentry = Sentry(covered_after=LONGEST_LID_S if self._trigger.lidded else PATIENCE_S)
        self._table = None
        self._waiting: _Waiting | None = None
        self._look_again_at: float | None = None
        self._asked_at = -LOOK_EVERY_S
        self._located: list[Seen] | None = None

    def _is_worth_a_look(self, glimpse: Glimpse, table: Table) -> bool:
        stillness = self._stillness
        if stillness.came_to_rest() or (self._pressed and stillness.at_rest and not self._look_again_at):
            return True
        if self._look_again_at is not None and glimpse.at >= self._look_again_at:
            return True
        if stillness.at_rest or glimpse.at - self._asked_at < LOOK_EVERY_S:
            return False
        self._asked_at = glimpse.at
        return self._pressed or self._something_rested(glimpse, table)

    def _something_rested(self, glimpse: Glimpse, table: Table) -> bool:
        """A dealer's hands may never stop, so a small new thing that rests clear of them is looked at too."""
        news: Plane = glimpse.changes(self._looked) & ~self._unsettled() & self._stillness.zone
        news &= cv2.compare(glimpse.edges, self._looked.edges, cv2.CMP_GT)
        if np.count_nonzero(news) < LEAST_NEWS:
            return False
        loose = foreground(glimpse, table.backdrop, usual_size(glimpse, table.dice)).loose
        return bool(np.count_nonzero(news & loose) >= LEAST_NEWS)

    def _unsettled(self) -> Plane:
        return cv2.dilate(self._stillness.restless(), NEIGHBOURS, iterations=4)

    def _locate(self, frame: Picture) -> list[Seen]:
        dice = locate(frame, method=self._method, count=self._count, region=self._region, die_size=self._die_size)
        return [Seen.of(die, self._stillness.scale) for die in dice]

    def _locate_ahead(self, frame: Picture) -> None:
        if self._stillness.still_for < max(self._settle - AHEAD_S, AHEAD_S):
            self._located = None
        elif self._located is None and not self._stillness.at_rest:
            self._located = self._locate(frame)

    def _look(self, frame: Picture, table: Table) -> Landing | None:
        stillness = self._stillness
        dice, self._located = self._locate(frame) if self._located is None else self._located, None
        look = Look(table, tuple(stillness.history), dice, stillness.restless())
        self._looked = blend(self._looked, look.now, keep=self._unsettled())
        self._in_view, self._look_again_at = bool(look.dice), None
        if not self._have_rested(look) or (look.held and not self._trigger.lidded and stillness.still_for < FIXTURE_S):
            if stillness.at_rest:
                self._look_again_at = look.now.at + (FIXTURE_S if look.held else LOOK_EVERY_S)
            return None
        if self._pressed and (stillness.at_rest or len(look.dice) == self._count):
            return self._land(stillness.landing(), look.table(stillness.still_for))
        if self._waiting and len(look.new) < self._waiting.found:
            return None
        roll = self._trigger.judge(look, self._count) if look.new else None
        after = look.table(stillness.still_for)
        if roll is None:
            self._table, self._waiting = after, None
            if look.over.reaching.any() and stillness.still_for < FIXTURE_S:
                self._look_again_at = look.now.at + FIXTURE_S
            return None
        landing = stillness.landing(roll.doubt)
        if len(look.new) == self._count or (stillness.at_rest and len(look.dice) >= (self._count or 0)):
            return self._land(landing, after)
        same = self._waiting and self._waiting.found == len(look.new)
        since = self._waiting.since if self._waiting and same else look.now.at
        self._waiting = _Waiting(landing, after, len(look.new), since)
        return None

    def _have_rested(self, look: Look) -> bool:
        """The new dice have lain uncovered, and have not even crept, for the settle time."""
        then = self._stillness.before_settling()
        return not share(look.restless, discs(look.now.shape, look.new, 0.7)) and all(
            look.now.likeness(then, die, slack=2) >= IN_PLACE for die in look.new
        )

    def _stop_waiting(self, at: float) -> Landing | None:
        if self._waiting is None:
            return None
        waited, patience = at - self._waiting.since, self._trigger.patience
        if waited < patience + (0 if self._stillness.still_for >= patience else BUSY_PATIENCE_S):
            return None
        self._look_again_at = at
        return self._land(self._waiting.landing, self._waiting.table)

    def _land(self, landing: Landing, table: Table) -> Landing:
        self._table, self._waiting, self._pressed = table, None, False
        return landing
