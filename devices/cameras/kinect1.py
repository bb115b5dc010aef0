"""The paper's Kinect, for the Xbox 360, through freenect: 640 x 480."""

from collections.abc import Generator

from devices.cameras.camera import CameraError, Shot
from devices.cameras.kinect import Kinect

ABSENT = "No Kinect v1 answers. Check its cable, its power supply and its udev rules."


def open_kinect(source: str) -> Kinect:
    return Kinect(source, shots)


def shots(number: int) -> Generator[Shot, None, None]:
    try:
        import freenect
    except ImportError:
        raise CameraError("The Kinect v1's driver, freenect, is not installed. See docs/hardware.md.") from None
    try:
        # The default format is raw disparity; this one is millimetres, aligned with the colour.
        while depth := freenect.sync_get_depth(number, freenect.DEPTH_REGISTERED):
            millimetres = depth[0].copy()  # Both arrays are lent until the next call.
            if not (video := freenect.sync_get_video(number, freenect.VIDEO_RGB)):
                break
            yield Shot(video[0][..., ::-1].copy(), millimetres)
        raise CameraError(ABSENT)
    finally:
        freenect.sync_stop()
