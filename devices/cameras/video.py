"""USB cameras, network streams and clips, through OpenCV."""

import os
from pathlib import Path
from typing import cast

import cv2

from devices.cameras.camera import CameraError, Pacer, Shot
from engine.types import Picture

OPEN_TIMEOUT_MS = 5000
READ_TIMEOUT_MS = 3000
WARM_UP_FRAMES = 5
USB_SIZE = (1280, 720)
USUAL_FPS = 30.0

# FFmpeg's messages quote the address, password and all. -8 is its AV_LOG_QUIET.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
# Otherwise OpenCV opens one stream at a time, and a dead camera holds up the others.
os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "true")


class VideoCamera:
    def __init__(self, capture: cv2.VideoCapture, *, unless_open: str) -> None:
        if not capture.isOpened():
            raise CameraError(unless_open)
        self._capture = capture

    def read(self) -> Shot:
        found, pixels = self._capture.read()
        if not found:
            raise CameraError("The camera stopped sending pictures.")
        return Shot(cast(Picture, pixels))

    def close(self) -> None:
        self._capture.release()


class UsbCamera(VideoCamera):
    def __init__(self, source: str) -> None:
        number = int(source.rpartition(":")[2])
        super().__init__(
            cv2.VideoCapture(number), unless_open=f"USB camera {number} is not plugged in, or another program has it."
        )
        # Wishes only: a camera keeps its nearest mode. Uncompressed, USB 2 carries this size at 10 frames a second.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, USB_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, USB_SIZE[1])
        for _ in range(WARM_UP_FRAMES):
            self._capture.grab()


class StreamCamera(VideoCamera):
    def __init__(self, source: str) -> None:
        scheme, _, rest = source.partition(":")
        settings = {
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: OPEN_TIMEOUT_MS,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC: READ_TIMEOUT_MS,
            cv2.CAP_PROP_N_THREADS: 1,  # Each further decoding thread delays the picture by a frame.
        }
        super().__init__(
            cv2.VideoCapture(
                f"{scheme.lower()}:{rest}", cv2.CAP_FFMPEG, [n for pair in settings.items() for n in pair]
            ),
            unless_open="No video comes from that address. Check the address, the password and the network.",
        )


class ClipCamera(VideoCamera):
    """Plays a clip once in real time, then holds its last picture: playing it again would repeat its rounds."""

    def __init__(self, source: str) -> None:
        path = Path(source).expanduser().resolve()
        if not path.is_file():
            raise CameraError("The clip is not there.")
        super().__init__(cv2.VideoCapture(str(path), cv2.CAP_FFMPEG), unless_open="The file is not a clip.")
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self._pacer = Pacer(fps if 0 < fps <= 240 else USUAL_FPS)
        self._last: Shot | None = None

    def read(self) -> Shot:
        try:
            self._last = super().read()
        except CameraError:
            if self._last is None:
                raise CameraError("The clip has no pictures.") from None
        self._pacer.wait()
        return self._last
