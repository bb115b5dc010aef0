"""A stand-in that keeps pylibfreenect2's habits: lent, mirrored frames, time-outs, and a crash after a failed open."""

import os
import signal
import time
from enum import IntEnum
from pathlib import Path
from types import SimpleNamespace

import numpy as np

_fault = os.environ["KINECT_FAULT"]


class FrameType(IntEnum):
    Color = 1
    Ir = 2
    Depth = 4


class Frame:
    def __init__(self, width, height, bytes_per_pixel):
        self.data = np.zeros((height, width, bytes_per_pixel), np.uint8)

    def asarray(self, dtype):
        return self.data if dtype == np.uint8 else self.data.view(np.float32)[..., 0]


class _Listener:
    def __init__(self, types):
        assert types == FrameType.Color | FrameType.Depth
        self.started = self.lent = False
        self.count = 0

    def wait(self, frame_map=None, milliseconds=-1):
        assert self.started
        if self.lent or (_fault == "unplugged" and self.count):
            return time.sleep(60 if milliseconds < 0 else 0)
        self.count, self.lent = self.count + 1, True
        colour = Frame(1920, 1080, 4)
        colour.data[:, :1480] = self.count, 100, 200, 255
        return {"color": colour, "depth": SimpleNamespace(millimetres=1000 + self.count)}

    def release(self, frames):
        frames["color"].data[:] = 7
        self.lent = False


class _Device:
    def __init__(self):
        self.listeners = []
        self.setColorFrameListener = self.setIrAndDepthFrameListener = self.listen
        self.getIrCameraParams = self.getColorCameraParams = self.stop = lambda: None

    def listen(self, listener):
        if _fault == "locked":
            os.kill(os.getpid(), signal.SIGKILL)  # As final as the real segmentation fault, and leaves no core.
        self.listeners.append(listener)

    def start(self):
        self.listeners[1].started = True

    def close(self):
        Path(os.environ["KINECT_CLOSED"]).touch()


def _apply(rgb, depth, undistorted, registered, enable_filter=True, bigdepth=None):
    assert undistorted.data.shape == registered.data.shape == (424, 512, 4)
    aligned = bigdepth.asarray(np.float32)
    aligned[:] = np.inf
    aligned[1:1081, :1480] = depth.millimetres
    aligned[:, 1500:1520], aligned[:, 1520:1540] = np.nan, -1


_Listener.waitForNewFrame = _Listener.wait
SyncMultiFrameListener = _Listener
globals().update(
    setGlobalLogger=lambda logger: None,
    Registration=lambda ir, colour: SimpleNamespace(apply=_apply),
    Freenect2=lambda: SimpleNamespace(enumerateDevices=lambda: int(_fault != "absent"), openDevice=lambda _: _Device()),
)
