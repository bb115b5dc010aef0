"""Turns a camera's frames into rounds, for the kinds whose rounds are things that come to rest."""

import logging
from collections.abc import Callable
from typing import Any

from devices.cameras.owner import Frame
from engine.types import Watcher
from webapp.rounds.images import image_of_frame, image_of_replay
from webapp.rounds.intake import round_submit
from webapp.rounds.models import Origin
from webapp.stations.alerts import alert_raise
from webapp.stations.models import Station

log = logging.getLogger(__name__)

TROUBLES = {"moved": "The camera seems to have been moved.", "covered": "The camera seems to be covered."}


class Lookout:
    def __init__(self, new_watcher: Callable[[Any], Watcher]) -> None:
        """`new_watcher` is given the station's typed options."""
        self._new_watcher = new_watcher
        self._watching: tuple[int, dict[str, Any]] | None = None
        self._trouble: str | None = None

    def see(self, frame: Frame, station: Station) -> None:
        # After a gap, what lies on the table may be a roll that is already recorded.
        if self._watching != (frame.connection, station.options):
            self._watcher, self._presses = self._new_watcher(station.settings), station.presses
            self._watching = (frame.connection, station.options)
        if self._presses != station.presses:
            self._presses = station.presses
            self._watcher.press()
        if landing := self._watcher.see(frame.pixels, frame.at):
            images = [image_of_frame(still) for still in landing.frames]
            images += [image_of_replay(landing.replay)] if landing.replay else []
            origin = Origin.CAMERA if station.source else Origin.BROWSER
            round = round_submit(station, origin, images, captured_at=frame.captured_at, doubt=landing.doubt or "")
            log.info("round=%s station=%s was captured", round.pk, station.slug)
        if self._trouble != self._watcher.trouble:
            self._trouble = self._watcher.trouble
            if self._trouble:
                alert_raise(station.slug, self._trouble, TROUBLES[self._trouble])

    def close(self) -> None:
        pass
