"""A Kinect, read in a process of its own.

Both drivers can take a process down: v2's crashes on a device that failed to open and holds the interpreter's lock
while it starts, and v1's waits for ever on a device that was pulled out.
"""

import re
import signal
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection

from devices.cameras.camera import CameraError, Shot

Driver = Callable[[int], Generator[Shot, None, None]]

OPEN_S = 20.0
READ_S = 3.0
CLOSE_S = 2.0

SILENT = "The Kinect stopped sending pictures. Check its cable and its power supply."
WONT_OPEN = "The Kinect won't open. Add its udev rules, check its power, and close any other program that uses it."


class Kinect:
    def __init__(self, source: str, driver: Driver) -> None:
        if not (named := re.fullmatch(r"(?i)kinect[12](?::([0-9])?)?", source)):
            raise ValueError("Name a Kinect like kinect2:0, or kinect2:1 for a second one.")
        context = get_context("spawn")
        self._shots, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(driver, int(named[1] or 0), theirs), daemon=True)
        self._process.start()
        theirs.close()
        self._opened = False

    def read(self) -> Shot:
        try:
            if not self._shots.poll(READ_S if self._opened else OPEN_S):
                raise CameraError(SILENT)
            shot: Shot | str = self._shots.recv()
        except (EOFError, OSError):
            raise CameraError(SILENT if self._opened else WONT_OPEN) from None
        if isinstance(shot, str):
            raise CameraError(shot)
        self._opened = True
        return shot

    def close(self) -> None:
        self._shots.close()
        self._process.join(CLOSE_S)
        self._process.kill()
        self._process.join()


def _serve(driver: Driver, number: int, shots: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    with suppress(BrokenPipeError), closing(driver(number)) as stream:
        try:
            for shot in stream:
                shots.send(shot)
        except CameraError as error:
            shots.send(str(error))
