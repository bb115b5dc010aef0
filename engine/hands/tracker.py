"""One kiosk's view of its visitors, from frame to frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from engine.hands.choices import Choice, owner_of
from engine.hands.cutouts import cutout
from engine.hands.throws import Judge
from engine.hands.types import Body, Depth, Hand, Sight
from engine.hands.waves import Wave
from engine.types import Picture

MOST_HANDS = 2
SEARCH_EVERY_S = 0.25
"""While a hand is in view and no player is known."""
IDLE_SEARCH_EVERY_S = 0.09
"""While nobody is there."""
BODY_EVERY_S = 0.3
FORGET_S = 0.6
BEHIND_MM = 400
"""A hand this much farther than another is someone else's."""


class Eyes(Protocol):
    """What a tracker asks of a `HandReader`."""

    def find(
        self,
        picture: Picture | None,
        depth: Depth | None,
        *,
        glance: int,
        near: Hand | None,
        known: Sequence[Hand],
    ) -> list[Hand]: ...

    def follow(self, hand: Hand, picture: Picture | None, depth: Depth | None) -> Hand | None: ...

    def confirms(self, hand: Hand, picture: Picture | None) -> bool: ...

    def bodies(self, picture: Picture | None) -> list[Body]: ...


@dataclass(eq=False)
class _Track:
    hand: Hand
    at: float
    in_view: bool = True
    wave: Wave = field(default_factory=Wave)

    def strangeness(self, hand: Hand, at: float) -> float:
        """Under 1 if `hand` could be this one, by how far it has moved and how long it has been gone."""
        gone = at - self.at
        moved = math.dist(hand.centre, self.hand.centre) / self.hand.size / (2 + 4 * gone)
        grown = abs(math.log(hand.size / self.hand.size)) / (0.6 + 0.15 * gone)
        known = hand.distance_mm and self.hand.distance_mm
        backed = ((hand.distance_mm or 0) - (self.hand.distance_mm or 0)) / (BEHIND_MM + 50 * gone) if known else 0
        return max(moved, grown, abs(backed))


class Tracker:
    def __init__(self, reader: Eyes) -> None:
        self._reader = reader
        self.await_wave()

    def await_wave(self) -> None:
        self._tracks: list[_Track] = []
        self._player: _Track | None = None
        self._glance = 0
        self._searched = self._posed = -math.inf
        self._body: Body | None = None
        self._awaited: Choice | Judge | type[Wave] | None = Wave

    def await_choice(self) -> None:
        self._awaited, self._body = Choice(), None

    def await_throw(self, beat_at: float) -> None:
        self._awaited = Judge(beat_at)

    def follow(self) -> None:
        self._awaited = None

    def see(self, picture: Picture | None, at: float, depth: Depth | None = None) -> Sight:
        self._look(picture, at, depth)
        in_view = sorted((track for track in self._tracks if track.in_view), key=_farness)
        if self._awaited is Wave:
            return self._see_wave(in_view, at)
        self._player = self._player or next(iter(in_view), None)
        hand = self._player.hand if self._player and self._player.in_view else None
        if isinstance(self._awaited, Choice):
            return self._see_choice(self._awaited, hand, picture, at)
        if isinstance(self._awaited, Judge):
            return self._see_throw(self._awaited, hand, picture, at, depth)
        return Sight(hand)

    @property
    def _last_seen(self) -> Hand | None:
        return self._player.hand if self._player else None

    def _see_wave(self, in_view: list[_Track], at: float) -> Sight:
        for track in in_view:
            if track.wave.see(track.hand, at) and not _is_behind(track.hand, in_view[0].hand):
                self._player, self._awaited = track, None
                return Sight(track.hand, waved=True)
        return Sight(in_view[0].hand if in_view else None)

    def _see_choice(self, choice: Choice, hand: Hand | None, picture: Picture | None, at: float) -> Sight:
        if at - self._posed >= BODY_EVERY_S:
            self._posed = at
            self._body = owner_of(self._last_seen, self._reader.bodies(picture))
        if games := choice.see(hand, self._body, at):
            self._awaited = None
        return Sight(hand, games=games, leaning=choice.leaning)

    def _see_throw(
        self, judge: Judge, hand: Hand | None, picture: Picture | None, at: float, depth: Depth | None
    ) -> Sight:
        if not (throw := judge.see(hand, at)):
            return Sight(hand)
        if hand and throw.move:
            if not self._reader.confirms(hand, picture):
                judge.start_again()
                return Sight(hand)
            throw = replace(throw, image=cutout(hand, picture, depth))
        self._awaited = None
        return Sight(hand, throw=throw)

    def _look(self, picture: Picture | None, at: float, depth: Depth | None) -> None:
        """Once there is a player, the others are only remembered, so that their hands aren't taken for theirs."""
        seen: list[Hand] = []
        for track in self._tracks:
            followed = track.in_view and self._player in (None, track)
            hand = self._reader.follow(track.hand, picture, depth) if followed else None
            merged = hand and any(math.dist(hand.centre, other.centre) < 0.5 * other.size for other in seen)
            track.in_view = False
            if hand and not merged and track.strangeness(hand, at) < 1:
                track.hand, track.at, track.in_view = hand, at, True
                seen.append(hand)
        if at >= self._searched + self._search_interval(bool(seen)):
            found = self._reader.find(picture, depth, glance=self._glance, near=self._last_seen, known=seen)
            self._take_in(list(found), at)
            # A way of looking that worked is tried first next time.
            self._glance += bool(seen) or not (self._player.in_view if self._player else found)
            self._searched = at
        if self._player is None:
            kept = [track for track in self._tracks if at - track.at <= FORGET_S]
            self._tracks = sorted(kept, key=lambda track: (not track.in_view, _farness(track)))[:MOST_HANDS]
        elif not self._player.in_view:
            # Counted from when the player's hand left too, since nobody else is looked for while it is there.
            self._tracks = [t for t in self._tracks if t is self._player or at - max(t.at, self._player.at) <= FORGET_S]

    def _search_interval(self, following: bool) -> float:
        if following:
            return math.inf if self._player else SEARCH_EVERY_S
        return 0 if self._tracks or isinstance(self._awaited, Judge) else IDLE_SEARCH_EVERY_S

    def _take_in(self, found: list[Hand], at: float) -> None:
        """Give each hand to the unseen track that it is most like, the best matches first."""
        pairs = [(track, hand) for track in self._tracks for hand in found if track.strangeness(hand, at) < 1]
        for track, hand in sorted(pairs, key=lambda pair: math.dist(pair[0].hand.centre, pair[1].centre)):
            if hand in found and not track.in_view:
                track.hand, track.at, track.in_view = hand, at, True
                found.remove(hand)
        if self._player is None:
            self._tracks += [_Track(hand, at) for hand in found]


def _farness(track: _Track) -> tuple[float, float]:
    return track.hand.distance_mm or math.inf, -track.hand.size


def _is_behind(hand: Hand, nearest: Hand) -> bool:
    return bool(hand.distance_mm and nearest.distance_mm and hand.distance_mm - nearest.distance_mm > BEHIND_MM)
