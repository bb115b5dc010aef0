"""Finding pictures and clips, and getting at their contents."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from engine import pictures
from engine.types import Picture

SUFFIXES = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".bmp", ".heic", ".heif"),
    *(".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mkv", ".webm"),
}

_ASSUMED_FPS = 30.0
_WHOLE_CLIP = 0.9
"""The share of its stated frames that a clip must hold. Containers only estimate the number."""


class FileError(ValueError):
    """A file can't be read; the message says why, in plain words."""


def walk(names: Iterable[str]) -> list[str]:
    """Files as given, and in a folder's place its pictures and clips in order of name. An empty folder stays."""
    return [file for name in names for file in (_within(Path(name)) or [name])]


def is_clip(file: str | Path) -> bool:
    """Goes by the first bytes, since FFmpeg would also open text files and follow playlists to other hosts."""
    head = _read(file, 12)
    if pictures.is_picture(head):
        return False
    movie = head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide") and head[8:12] != b"avif"
    return movie or head[8:12] == b"AVI " or head.startswith(b"\x1a\x45\xdf\xa3")


def picture_bytes(file: str | Path) -> bytes:
    data = _read(file, pictures.MAX_BYTES + 1)
    if data and not pictures.is_picture(data):
        raise FileError("not a picture or a clip")
    return data


def clip_frames(file: str | Path) -> Iterator[tuple[Picture, float]]:
    """Each frame with its time in seconds."""
    capture = cv2.VideoCapture(str(Path(file).resolve()), cv2.CAP_FFMPEG)
    try:
        stated, step = capture.get(cv2.CAP_PROP_FRAME_COUNT), 1 / (capture.get(cv2.CAP_PROP_FPS) or _ASSUMED_FPS)
        at, frames = -step, 0
        while (frame := capture.read()[1]) is not None:
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            at, frames = stamp if stamp > at else at + step, frames + 1
            yield np.asarray(frame, np.uint8), at
        if not frames or max(frames, at / step + 1) < _WHOLE_CLIP * stated:
            raise FileError("the clip is cut short or damaged")
    finally:
        capture.release()


def _within(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES and not path.is_dir())
    shown = (path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))
    return [str(path) for path in sorted(shown)]


def _read(file: str | Path, most: int) -> bytes:
    path = Path(file)
    try:
        if path.is_dir():
            raise FileError("a folder with no pictures or clips")
        with path.open("rb") as opened:
            return opened.read(most)
    except OSError as error:
        raise FileError(str(error.strerror).lower()) from error
