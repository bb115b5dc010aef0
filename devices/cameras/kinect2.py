"""The Kinect for the Xbox One, through pylibfreenect2: the part of its view that has depth, at 720 x 540."""

from collections.abc import Generator
from typing import Any

import numpy as np

from devices.cameras.camera import CameraError, Shot
from devices.cameras.kinect import SILENT, Kinect

FRAME_WAIT_MS = 2500
FARTHEST_MM = 8000

_WITH_DEPTH = slice(240, 1680)


def open_kinect(source: str) -> Kinect:
    return Kinect(source, shots)


def shots(number: int) -> Generator[Shot, None, None]:
    try:
        import pylibfreenect2 as lib
    except ImportError:
        raise CameraError("The Kinect v2's driver, pylibfreenect2, is not installed. See docs/hardware.md.") from None
    lib.setGlobalLogger(None)
    context = lib.Freenect2()
    if context.enumerateDevices() <= number:
        raise CameraError("No Kinect v2 is plugged in. It needs a USB 3 port, its power supply and its udev rules.")
    # A failed open can't be told from a good one: the next call crashes this process, and the parent reports it.
    device = context.openDevice(number)
    listener = lib.SyncMultiFrameListener(lib.FrameType.Color | lib.FrameType.Depth)
    device.setColorFrameListener(listener)
    device.setIrAndDepthFrameListener(listener)
    device.start()
    try:
        registration = lib.Registration(device.getIrCameraParams(), device.getColorCameraParams())
        undistorted, registered, aligned = lib.Frame(512, 424, 4), lib.Frame(512, 424, 4), lib.Frame(1920, 1082, 4)
        while (frames := listener.waitForNewFrame(milliseconds=FRAME_WAIT_MS)) is not None:
            try:
                # Depth is brought to the colour, since colour brought to the depth has holes round every finger.
                registration.apply(frames["color"], frames["depth"], undistorted, registered, bigdepth=aligned)
                shot = _shot(frames["color"].asarray(np.uint8), aligned.asarray(np.float32)[1:-1])
            finally:
                listener.release(frames)
            yield shot
        raise CameraError(SILENT)
    finally:
        device.stop()
        device.close()


def _shot(bgrx: Any, millimetres: Any) -> Shot:
    """Copied out of the driver's memory, and turned back from its mirror image."""
    import cv2  # Not before a device is found: this process is started again at each attempt.

    colour = cv2.resize(bgrx[:, _WITH_DEPTH], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    depth = millimetres[::2, _WITH_DEPTH][:, ::2]
    known = np.where((depth > 0) & (depth < FARTHEST_MM), depth, 0)
    return Shot(np.asarray(colour[:, ::-1, :3], np.uint8).copy(), known[:, ::-1].astype(np.uint16, order="C"))
