"""A wave: an open hand that goes from side to side."""

from collections import deque

from engine.hands.types import Hand

WINDOW_S = 2.0
SWING_PALMS = 0.35
SWINGS = 3
OPEN_SHARE = 0.5


class Wave:
    """Fed one hand's frames."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, Hand]] = deque()

    def see(self, hand: Hand, at: float) -> bool:
        self._seen.append((at, hand))
        while self._seen[0][0] < at - WINDOW_S:
            self._seen.popleft()
        hands = [hand for _, hand in self._seen]
        if sum((hand.fingers or 0) >= 3 for hand in hands) < OPEN_SHARE * len(hands):
            return False
        xs, ys = zip(*(hand.centre for hand in hands), strict=True)
        sideways = max(xs) - min(xs) > 0.7 * _range(ys[len(ys) // 2 :])  # The hand may have come up first.
        return sideways and _swings(xs, SWING_PALMS * hand.size) >= SWINGS


def _range(places: tuple[float, ...]) -> float:
    return max(places) - min(places)


def _swings(places: tuple[float, ...], least: float) -> int:
    """How many strokes of at least `least` there are, each against the one before."""
    swings, direction = 0, 0
    low = high = places[0]
    for place in places:
        low, high = min(low, place), max(high, place)
        turn = 1 if place - low >= least else -1 if high - place >= least else 0
        if turn:
            swings += turn != direction
            direction, low, high = turn, place, place
    return swings
