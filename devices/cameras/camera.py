"""What every camera offers, real or simulated."""

import time
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from engine.types import Picture

Depth = NDArray[np.uint16]
"""Millimetres from the camera, pixel for pixel with the picture; zero where unknown."""


class CameraError(Exception):
    """The camera gives no picture. The message is fit to show: plain words, and no password."""


@dataclass(frozen=True)
class Shot:
    """A camera may hand out the same array again, so copy it before drawing on it."""

    pixels: Picture
    depth: Depth | None = None


class Camera(Protocol):
    def read(self) -> Shot:
        """Wait for the next picture, or raise CameraError."""

    def close(self) -> None:
        """Let go of the device."""


class Pacer:
    """Keeps real time for a camera whose pictures are ready at once."""

    def __init__(self, fps: float) -> None:
        self._period = 1 / fps
        self._due = 0.0

    def wait(self) -> None:
        now = time.monotonic()
        time.sleep(max(0.0, self._due - now))
        # A late caller gets no burst of frames to catch up with.
        self._due = max(self._due + self._period, now)
