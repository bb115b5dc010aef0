"""Shows a kiosk's frames to the hand tracker. Frames are read in memory, and only the hand's cut-out leaves here."""

from dataclasses import dataclass, field, replace
from functools import cache as once
from typing import TYPE_CHECKING, Literal

from django.core.cache import cache

from devices.cameras.owner import Frame
from engine.hands.types import Depth, Throw
from engine.hands.weights import WeightsError
from engine.types import Picture
from webapp.home import weights_folder
from webapp.kiosk.visits import new_id
from webapp.stations.models import Station

if TYPE_CHECKING:
    from engine.hands.reader import HandReader

MESSAGE_LASTS_S = 2


@dataclass(frozen=True)
class Cue:
    """What the game waits for."""

    awaits: Literal["wave", "choice", "throw", "nothing"]
    beat_in: float = 0
    """Seconds from the next frame, since the camera's process has a clock of its own."""
    id: str = field(default_factory=new_id)


@dataclass(frozen=True)
class Seen:
    """The hand now, and all that has come of one cue so far."""

    cue: str
    lines: list[list[list[float]]] = field(default_factory=list)
    waved: bool = False
    games: int | None = None
    leaning: int | None = None
    throw: Throw | None = None
    reader: str = ""


@once
def hand_reader() -> "HandReader":
    """Loaded on first use: most installations have no kiosk."""
    from engine.hands.reader import HandReader

    return HandReader(weights_folder())


class Eye:
    def __init__(self) -> None:
        from engine.hands.tracker import Tracker

        self._tracker = Tracker(hand_reader())
        self._seen = Seen("")

    def see(self, cue: Cue, picture: Picture, at: float, depth: Depth | None = None) -> Seen:
        if cue.id != self._seen.cue:
            self._seen = Seen(cue.id, reader=hand_reader().version)
            self._follow(cue, at)
        sight, seen = self._tracker.see(picture, at, depth), self._seen
        self._seen = replace(
            seen,
            lines=sight.hand.lines(picture.shape[1], picture.shape[0]) if sight.hand else [],
            waved=seen.waved or sight.waved,
            games=seen.games or sight.games,
            leaning=sight.leaning,
            throw=seen.throw or sight.throw,
        )
        return self._seen

    def _follow(self, cue: Cue, at: float) -> None:
        match cue.awaits:
            case "wave":
                self._tracker.await_wave()
            case "choice":
                self._tracker.await_choice()
            case "throw":
                self._tracker.await_throw(at + cue.beat_in)
            case "nothing":
                self._tracker.follow()


class ServerEye:
    """The attendant of a camera on the server. The game may be in another process, so they talk through the cache."""

    def __init__(self) -> None:
        self._eye: Eye | None = None

    def see(self, frame: Frame, station: Station) -> None:
        # With no screen there is no cue, and nothing to spend a core on.
        if cue := cache.get(f"kiosk:{station.slug}:cue"):
            try:
                self._eye = self._eye or Eye()
            except WeightsError:
                return
            seen = self._eye.see(cue, frame.pixels, frame.at, frame.depth)
            cache.set(f"kiosk:{station.slug}:seen", seen, MESSAGE_LASTS_S)

    def close(self) -> None:
        pass


def ask_server_eye(slug: str, cue: Cue) -> Seen | None:
    cache.set(f"kiosk:{slug}:cue", cue, MESSAGE_LASTS_S)
    seen: Seen | None = cache.get(f"kiosk:{slug}:seen")
    return seen
