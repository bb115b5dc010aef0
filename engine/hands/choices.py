"""How many games: one arm raised is one, both arms out two, both raised three; or as many fingers."""

import math

import numpy as np

from engine.hands.types import Body, Hand

HOLD_S = 0.8
ONE_ARM_HOLD_S = 2.5
"""An arm is still up after a wave, and goes up on the way to the other poses."""
FLICKER_S = 0.35


def games_by_pose(body: Body) -> int | None:
    """Measured in shoulder widths. A joint out of sight is NaN, which fails every comparison."""
    width = np.linalg.norm(body.shoulders[0] - body.shoulders[1])
    outwards = np.sign(body.shoulders[:, 0] - body.shoulders[::-1, 0])
    # Close to a camera, a raised or stretched wrist is out of the picture; its elbow still tells.
    ends = np.where(np.isnan(body.wrists), 2 * body.elbows - body.shoulders, body.wrists)
    across, down = ((ends - body.shoulders) / max(float(width), 1.0)).T
    out = (across * outwards > 0.9) & (np.abs(down) < 0.55 * np.abs(across))
    raised = (down < -0.45) & ~out
    if raised.all():
        return 3
    if out.all():
        return 2
    return 1 if raised.any() and not out.any() else None


def owner_of(hand: Hand | None, bodies: list[Body]) -> Body | None:
    """The one of `bodies`, nearest first, whose arm ends closest to the hand."""
    if hand is None or len(bodies) < 2:
        return next(iter(bodies), None)

    def gap(body: Body) -> float:
        gaps = np.linalg.norm(np.vstack([body.wrists, body.elbows, body.shoulders]) - hand.centre, axis=1)
        return float(np.nan_to_num(gaps, nan=math.inf).min())

    return min(bodies, key=gap)


class Choice:
    def __init__(self) -> None:
        self.leaning: int | None = None
        self._shown: tuple[int, float] | None = None
        self._since = self._last = -math.inf

    def see(self, hand: Hand | None, body: Body | None, at: float) -> int | None:
        """The number, once it has been held long enough."""
        shown = _shown(hand, body)
        if shown != self._shown and (self._shown is None or at - self._last > FLICKER_S):
            self._shown, self._since = shown, at
        self.leaning = self._shown and self._shown[0]
        if shown is None or shown != self._shown:
            return None
        self._last = at
        games, hold = shown
        return games if at - self._since >= hold else None


def _shown(hand: Hand | None, body: Body | None) -> tuple[int, float] | None:
    """Fingers are shown on a raised arm, so they go before it."""
    posed = body and games_by_pose(body)
    if posed in (2, 3):
        return posed, HOLD_S
    if hand and hand.fingers in (1, 2, 3):
        return hand.fingers, HOLD_S
    return (1, ONE_ARM_HOLD_S) if posed else None
