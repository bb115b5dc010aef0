"""Notices a camera that has been moved or covered."""

from collections.abc import Sequence

from engine.motion.glimpse import Glimpse, Spot
from engine.motion.registration import is_blank, is_dark, register

CHECK_EVERY_S = 0.5
PATIENCE_S = 2.0
NEW_HOME_S = 60.0
"""A camera that stays where it was moved to belongs there, and can be seen to move again."""
MOVED = 0.025
"""Of the picture's longer side."""


class Sentry:
    def __init__(self, *, covered_after: float = PATIENCE_S) -> None:
        self.trouble: str | None = None
        self._patience = {"moved": PATIENCE_S, "covered": covered_after, None: 0.0}
        self._home: Glimpse | None = None
        self._home_spots: Sequence[Spot] = ()
        self._last: Glimpse | None = None
        self._seems: str | None = None
        self._since = 0.0

    def see(self, glimpse: Glimpse, loose: Sequence[Spot] = (), *, in_view: bool = True) -> None:
        """`loose` names the things lying on the table. Under a lid it is not `in_view`, and can't be seen to move."""
        if self._last and glimpse.at - self._last.at < CHECK_EVERY_S:
            return
        seems = self._judge(glimpse, loose, in_view)
        self._last = glimpse
        if seems != self._seems:
            self._seems, self._since = seems, glimpse.at
        if glimpse.at - self._since >= self._patience[seems]:
            self.trouble = seems
        if seems == "moved" and glimpse.at - self._since > NEW_HOME_S:
            self._home = None

    def _judge(self, glimpse: Glimpse, loose: Sequence[Spot], in_view: bool) -> str | None:
        if is_blank(glimpse, self._home) if self._home else is_dark(glimpse):
            return "covered"
        unchanged = "moved" if self._seems == "moved" else None
        if not in_view:
            return unchanged
        if self._home is None:
            self._home, self._home_spots = glimpse, loose
            return None
        fit = register(self._home, glimpse, [*self._home_spots, *loose])
        if fit.distance > MOVED * max(glimpse.shape):
            return "moved"
        if fit.lost:
            # Noise, or an arm across the picture, agrees with nothing: not even with the moment before.
            return "moved" if self._last and register(self._last, glimpse).agreement > 0.7 else unchanged
        if fit.distance == 0 and 0.6 < fit.agreement < 0.8:
            # Chips and light change a table little by little.
            self._home, self._home_spots = glimpse, loose
        return None
