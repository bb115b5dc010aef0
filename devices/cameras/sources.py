"""From the text that names a camera to the camera."""

import re
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import urlsplit

from devices.cameras.camera import Camera, CameraError

STREAMS = ("rtsp", "rtsps", "http", "https")

# Each factory takes the whole source. They are named, not imported, so that a driver loads only where it is used.
# A simulated camera checks its options when made, with a ValueError, and does no other work until it is read.
FACTORIES = {
    "clip": "devices.cameras.video:ClipCamera",
    "usb": "devices.cameras.video:UsbCamera",
    **dict.fromkeys(STREAMS, "devices.cameras.video:StreamCamera"),
    "kinect1": "devices.cameras.kinect1:open_kinect",
    "kinect2": "devices.cameras.kinect2:open_kinect",
    "sim:coins": "devices.cameras.simulated_coins:SimulatedCoins",
    "sim:dice": "devices.cameras.simulated_dice:SimulatedDice",
}

EXAMPLES = "usb:0, rtsp://camera/stream, http://camera/video.mjpg or sim:dice"
HIDDEN = "***"
_SECRET_NAME = r"(?:pass|pw|secret|token|key|auth|sig|cred|session)\w{0,20}"


def open_camera(source: str) -> Camera:
    """Connect, or raise CameraError."""
    try:
        return _make(source.strip())
    except ValueError as error:
        raise CameraError(str(error)) from None


def check_source(source: str, *, allow_files: bool) -> None:
    """Raise ValueError, in plain words, unless `source` could name a camera. Connects to nothing."""
    source = source.strip()
    kind = _kind(source)
    if kind.startswith("sim:"):
        _make(source).close()
    elif kind == "clip" and not allow_files:
        raise ValueError(f"A file can be a camera only from the command line. Use one like {EXAMPLES}.")
    elif kind == "clip" and not Path(source).expanduser().is_file():
        raise ValueError(f"There is no such clip. Give a clip's path, or a camera like {EXAMPLES}.")


def redact(source: str) -> str:
    """The source without its password, fit for a page or a log."""
    scheme, found, rest = source.partition("://")
    if not found:
        return source
    # Up to the last @, since people leave a password's own @, / and # unescaped.
    user, at, rest = rest.rpartition("@")
    if "=" in user and "/" in user:
        return f"{scheme}://{HIDDEN}"  # That @ may be inside a secret further on.
    source = f"{scheme}://{HIDDEN + at if at else ''}{rest}"
    # Some cameras take the password in the path, and any name at all may carry it in the query.
    return re.sub(rf"(?is)(\?|{_SECRET_NAME}=).+", rf"\1{HIDDEN}", source)


def _make(source: str) -> Camera:
    camera: Camera = resolve_name(FACTORIES[_kind(source)])(source)
    return camera


def _kind(source: str) -> str:
    if not source or not source.isprintable():
        raise ValueError(f"Name a camera on one line, like {EXAMPLES}.")
    if re.fullmatch(r"(?i)(usb:)?[0-9]{1,2}", source):
        return "usb"
    # One letter before the colon is a Windows drive.
    named = re.match(r"(?i)sim:[a-z]*|kinect[12]$|[a-z][a-z0-9+.-]+(?=:)", source)
    if not named:
        return "clip"
    kind = named[0].lower()
    if kind == "usb":
        raise ValueError("A USB camera is named by its number, like usb:0.")
    if kind == "clip" or kind not in FACTORIES:
        raise ValueError(f"That is not a kind of camera. Use one like {EXAMPLES}.")
    if kind in STREAMS and not _has_host(source):
        raise ValueError(
            f"The address should look like {kind}://user:password@camera:port/path. "
            "In a password, write / as %2F, # as %23 and ? as %3F."
        )
    return kind


def _has_host(address: str) -> bool:
    try:
        parts = urlsplit(address)
        return bool(parts.hostname) and parts.port != 0
    except ValueError:  # Its message may quote the password.
        return False
