"""Judging a throw over several frames. The hard part is that every throw starts as a fist."""

import math
from collections import deque
from itertools import takewhile
from statistics import fmean

from engine.hands.types import Hand, Throw

WINDOW_S = 1.5
"""After the beat. A throw not made by then is unclear."""
FRAMES = 3
OPEN_HOLD_S = 0.09
FIST_HOLD_S = 0.19
"""Longer than a pumping fist lingers at the end of its swing."""
STILL_PALMS = 0.18
EARLY_S = 0.25
STALE_WAIT_S = 0.5
"""A shape held from before the beat is left over from the count, or its owner is waiting to hear the beat."""


class Judge:
    def __init__(self, beat_at: float) -> None:
        self._beat = beat_at
        self._seen: deque[tuple[float, Hand]] = deque(maxlen=120)
        self._missed = False

    def see(self, hand: Hand | None, at: float) -> Throw | None:
        """The throw, once it is known."""
        if at > self._beat + WINDOW_S:
            return Throw(None)
        if hand is None or hand.gesture == "none":
            if self._missed:  # One blurred frame is forgiven.
                self._seen.clear()
            self._missed = True
            return None
        self._missed = False
        self._seen.appendleft((at, hand))
        run = list(takewhile(lambda frame: _agrees(frame[1], hand), self._seen))
        thrown = [frame for frame in run if frame[0] >= self._beat]
        if len(thrown) < FRAMES or at - thrown[-1][0] < (FIST_HOLD_S if hand.gesture == "rock" else OPEN_HOLD_S):
            return None
        if run[-1][0] < self._beat - EARLY_S and at < self._beat + STALE_WAIT_S:
            return None
        return Throw(hand.gesture, fmean(seen.confidence for _, seen in thrown), len(thrown))

    def start_again(self) -> None:
        self._seen.clear()


def _agrees(earlier: Hand, hand: Hand) -> bool:
    """The same shape, and for a fist the same place."""
    moved = math.dist(earlier.centre, hand.centre) > STILL_PALMS * hand.size
    return earlier.gesture == hand.gesture and not (moved and hand.gesture == "rock")
