"""Turns a camera's frames into rounds, for the kinds whose rounds are things that come to rest."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from devices.cameras.owner import Frame
from engine.types import Landing, Watcher
from webapp.rounds.capture import current_tenure
from webapp.rounds.catches import STATION_FIELDS, Catch
from webapp.rounds.images import image_of_frame, image_of_replay
from webapp.rounds.intake import round_submit
from webapp.rounds.models import Origin
from webapp.rounds.spool import spool
from webapp.stations.alerts import alert_raise
from webapp.stations.models import Station

ALERT_RETRY_S = 10
TROUBLES = {"moved": "The camera seems to have been moved.", "covered": "The camera seems to be covered."}

_helper = ThreadPoolExecutor()
"""Encodes the replay on another core, while the camera's thread encodes the frames."""


class Lookout:
    def __init__(self, new_watcher: Callable[[Any], Watcher]) -> None:
        """`new_watcher` is given the station's typed options."""
        self._new_watcher = new_watcher
        self._watching: tuple[int, dict[str, Any]] | None = None
        self._trouble: str | None = None
        self._alert_at = 0.0

    def see(self, frame: Frame, station: Station) -> None:
        # After a gap, what lies on the table may be a roll that is already recorded.
        if self._watching != (frame.connection, station.options):
            self._watcher, self._presses = self._new_watcher(station.settings), station.presses
            self._watching = (frame.connection, station.options)
        if self._presses != station.presses:
            self._presses = station.presses
            self._watcher.press()
        if landing := self._watcher.see(frame.pixels, frame.at):
            _keep(landing, frame, station)
        if self._trouble != (trouble := self._watcher.trouble) and frame.at >= self._alert_at:
            # If the database is away, asking it on every frame would blind the camera.
            self._alert_at = frame.at + ALERT_RETRY_S
            if trouble:
                alert_raise(station.slug, trouble, TROUBLES[trouble])
            self._trouble, self._alert_at = trouble, 0.0

    def close(self) -> None:
        pass


def _keep(landing: Landing, frame: Frame, station: Station) -> None:
    replays = _helper.map(image_of_replay, [landing.replay] if landing.replay else [])
    images = [*map(image_of_frame, landing.frames), *replays]
    if tenure := current_tenure.get():
        catch = Catch(
            tenure=tenure,
            frame=frame.number,
            captured_at=frame.captured_at,
            doubt=landing.doubt or "",
            station={field: getattr(station, field) for field in STATION_FIELDS},
            images=[(image.facts(), bytes(image.data)) for image in images],
        )
        spool.put(catch)
    else:
        round_submit(station, Origin.BROWSER, images, captured_at=frame.captured_at, doubt=landing.doubt or "")
