"""A stand-in that keeps freenect's habits: lent buffers, None on failure, and a wait without end when unplugged."""

import os
import time
from pathlib import Path

import numpy as np

DEPTH_11BIT, DEPTH_REGISTERED, VIDEO_RGB = 0, 4, 0

_fault = os.environ["KINECT_FAULT"]
_depth, _video = np.zeros((480, 640), np.uint16), np.zeros((480, 640, 3), np.uint8)
_frames = 0


def sync_get_depth(index=0, format=DEPTH_11BIT):
    global _frames
    if _fault in ("absent", "locked") or index:
        return None
    _frames += 1
    if _fault == "unplugged" and _frames > 1:
        time.sleep(60)
    _depth[:] = 1000 + _frames if format == DEPTH_REGISTERED else 2047
    _depth[:, :100] = 0
    return _depth, _frames


def sync_get_video(index=0, format=VIDEO_RGB):
    _depth[:] = 7
    _video[:] = 200, 100, _frames
    _video[:, :100] = 0
    return _video, _frames


def sync_stop():
    Path(os.environ["KINECT_CLOSED"]).touch()
