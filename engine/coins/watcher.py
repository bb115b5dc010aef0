"""A still tray makes one round, each time that what lies on it has changed. An emptied tray makes one too."""

from dataclasses import replace

import cv2
import numpy as np

from engine.coins.reader import locate
from engine.motion.backdrop import foreground
from engine.motion.glimpse import NEIGHBOURS, Glimpse, Plane, Spot, discs
from engine.motion.registration import is_dark
from engine.motion.sentry import Sentry
from engine.motion.stillness import Stillness
from engine.types import Landing, Picture

DEFAULT_SETTLE = 0.5
PATIENCE_S = 8.0
"""For a hand to leave. What stays longer may be a shifted tray or a new light, so a person is asked."""
SAME_PLACE = 0.15
"""Of a coin's width."""
SAME_FACE = 0.7
HAND_SHARE = 0.02
"""Of the picture."""
COINS_ACROSS = 12


class TrayWatcher:
    def __init__(self, settle: float = DEFAULT_SETTLE) -> None:
        self._settle = settle
        self._shape: tuple[int, ...] = ()
        self._pressed = False
        self._sentry = Sentry()

    @property
    def trouble(self) -> str | None:
        return self._sentry.trouble

    def press(self) -> None:
        self._pressed = True

    def see(self, frame: Picture, at: float) -> Landing | None:
        if frame.shape != self._shape:
            self._shape, self._stillness = frame.shape, Stillness(self._settle)
            self._before: Glimpse | None = None
            self._coins: list[Spot] = []
            self._waiting = False
        stillness = self._stillness
        glimpse = stillness.see(frame, at)
        self._sentry.see(glimpse, self._coins)
        out_of_patience = self._waiting and stillness.still_for > PATIENCE_S
        if not (stillness.came_to_rest() or out_of_patience or (self._pressed and stillness.at_rest)):
            return None
        if is_dark(glimpse) and not self._pressed:
            return None
        scale = stillness.scale
        coins = [Spot(each.x / scale, each.y / scale, each.diameter / scale) for each in locate(frame)]
        covered = self._is_covered(glimpse, coins)
        # Coins under a hand are not gone: a tray that seemed empty would be counted a second time.
        self._waiting = covered and not (out_of_patience or self._pressed)
        if self._waiting:
            return None
        lands = self._pressed or self._has_changed(frame, coins)
        doubt = "something may be covering the tray" if covered and not self._pressed else None
        self._before, self._coins, self._pressed = glimpse, coins, False
        self._frame: Picture = frame
        landing = stillness.landing(doubt)
        return replace(landing, frames=[landing.frames[0], frame]) if lands else None

    def _is_covered(self, glimpse: Glimpse, coins: list[Spot]) -> bool:
        if self._before is None:
            return False
        over = foreground(glimpse, self._before, max(glimpse.shape) / COINS_ACROSS)
        unexplained: Plane = (over.reaching | over.bulky) & ~discs(glimpse.shape, [*coins, *self._coins], 0.65)
        solid = cv2.morphologyEx(unexplained, cv2.MORPH_OPEN, NEIGHBOURS, iterations=2)
        return bool(np.count_nonzero(solid) > HAND_SHARE * solid.size)

    def _has_changed(self, frame: Picture, coins: list[Spot]) -> bool:
        if self._before is None:
            return False
        return len(coins) != len(self._coins) or not all(
            any(old.distance(coin.x, coin.y) < SAME_PLACE for old in self._coins) and self._same_face(frame, coin)
            for coin in coins
        )

    def _same_face(self, frame: Picture, coin: Spot) -> bool:
        """A glimpse is too small to show that a coin was turned over, so this looks at the frames."""
        x, y, size = (self._stillness.scale * each for each in (coin.x, coin.y, coin.size))
        inner, slack = round(0.6 * size), 2 * round(SAME_PLACE * size / 2)
        now = cv2.getRectSubPix(frame, (inner, inner), (x, y))
        then = cv2.getRectSubPix(self._frame, (inner + slack, inner + slack), (x, y))
        return bool(cv2.matchTemplate(then, now, cv2.TM_CCOEFF_NORMED).max() > SAME_FACE)
