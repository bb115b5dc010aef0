"""Making a round's images, not yet saved, from uploads and camera frames."""

import hashlib
from collections.abc import Sequence

import numpy as np

from engine import pictures
from engine.types import Picture
from webapp.rounds.models import Image


def image_of_upload(data: bytes) -> Image:
    """Raises PictureError for anything that the readers could not open."""
    info = pictures.inspect(data)
    return _image(Image.Role.FRAME, data, info.media_type, info.width, info.height)


def image_of_frame(frame: Picture, role: Image.Role = Image.Role.FRAME) -> Image:
    return _image(role, pictures.encode_jpeg(frame), "image/jpeg", frame.shape[1], frame.shape[0])


def image_of_replay(frames: Sequence[Picture]) -> Image:
    """One JPEG strip, which a page plays with no script and which costs the round a millisecond."""
    picks = np.linspace(0, len(frames) - 1, Image.REPLAY_FRAMES).round().astype(int)
    return image_of_frame(np.hstack([frames[pick] for pick in picks]), Image.Role.REPLAY)


def _image(role: Image.Role, data: bytes, media_type: str, width: int, height: int) -> Image:
    sha256 = hashlib.sha256(data).hexdigest()
    return Image(role=role, data=data, media_type=media_type, width=width, height=height, sha256=sha256)
