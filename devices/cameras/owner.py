"""The one thread that reads a camera, for everyone who wants its pictures."""

import logging
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

from devices.cameras.camera import CameraError, Depth, Shot
from devices.cameras.sources import open_camera, redact
from engine.types import Picture

SILENCE_S = 2.0
FIRST_RETRY_S = 0.25
LAST_RETRY_S = 2.0
STOP_WAIT_S = 0.5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Frame:
    pixels: Picture
    depth: Depth | None
    number: int
    """Counts from 1, across connections."""
    at: float
    """Seconds on the monotonic clock."""
    captured_at: datetime
    connection: int
    """Grows at each reconnection: what happened in between was not seen."""


class CameraOwner:
    """Keeps only the newest frame, so that a slow consumer skips frames rather than falls behind."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._frame: Frame | None = None
        self._fault = "Connecting to the camera."
        self._number = 0
        self._connection = 0

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """A read that hangs is not waited for: the thread closes the camera when that returns."""
        self._stopping.set()
        self._go_offline("The camera is stopped.")
        if self._thread.is_alive():
            self._thread.join(STOP_WAIT_S)

    @property
    def online(self) -> bool:
        return self._live_frame() is not None

    @property
    def problem(self) -> str | None:
        with self._changed:
            if self.online:
                return None
            return "The camera has gone silent." if self._frame else self._fault

    def next_frame(self, after: int, timeout: float) -> Frame | None:
        """The newest frame, once its number is above `after`; None if none comes in time."""

        def newer() -> Frame | None:
            frame = self._live_frame()
            return frame if frame and frame.number > after else None

        with self._changed:
            self._changed.wait_for(lambda: newer() or self._stopping.is_set(), timeout)
            return newer()

    def _live_frame(self) -> Frame | None:
        # Judged by the frame's age, as the reading thread may be stuck in a driver.
        frame = self._frame
        return frame if frame and time.monotonic() - frame.at < SILENCE_S else None

    def _run(self) -> None:
        pause = FIRST_RETRY_S
        while not self._stopping.is_set():
            before = self._number
            try:
                self._follow()
            except CameraError as error:
                self._report(str(error))
            except Exception as error:  # Whatever a driver raises, keep trying. Its text may quote the source.
                self._report(f"The camera's driver failed ({type(error).__name__}).")
            pause = FIRST_RETRY_S if self._number > before else min(2 * pause, LAST_RETRY_S)
            self._stopping.wait(pause)

    def _follow(self) -> None:
        with closing(open_camera(self._source)) as camera:
            while not self._stopping.is_set():
                self._publish(camera.read())

    def _publish(self, shot: Shot) -> None:
        with self._changed:
            if self._stopping.is_set():
                return
            if self._frame is None:
                self._connection += 1
            self._number += 1
            self._frame = Frame(
                shot.pixels, shot.depth, self._number, time.monotonic(), datetime.now(UTC), self._connection
            )
            self._changed.notify_all()

    def _report(self, fault: str) -> None:
        if self._stopping.is_set():
            return
        if self._frame or fault != self._fault:
            logger.warning("%s: %s", redact(self._source), fault)
        self._go_offline(fault)

    def _go_offline(self, fault: str) -> None:
        with self._changed:
            self._frame, self._fault = None, fault
            self._changed.notify_all()
