"""Bytes to pixels and back: the one place that knows picture formats."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from engine.types import Picture

MAX_BYTES = 50 * 1024 * 1024
MAX_PIXELS = 120_000_000

# Pillow's own limit is lower than ours and its message is not for users; `_opened` checks before any pixel is decoded.
Image.MAX_IMAGE_PIXELS = None

_SIGNATURES = {
    "JPEG": (b"\xff\xd8\xff",),
    "PNG": (b"\x89PNG",),
    "TIFF": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
    "BMP": (b"BM",),
}
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_JPEG_END = b"\xff\xd9"
_MAX_BOXES = 32
_SENSOR_BITS = (8, 10, 12, 16)
_BACKDROP = (128, 128, 128, 255)


class PictureError(ValueError):
    """The bytes can't be used as a picture; the message says why, in plain words."""


@dataclass(frozen=True)
class PictureInfo:
    media_type: str
    width: int
    height: int


def is_picture(head: bytes) -> bool:
    """Whether a file that starts with these bytes (twelve are enough) claims to be in a format read here."""
    return _format(head) is not None


def inspect(data: bytes) -> PictureInfo:
    """The type and upright size of a whole picture, found without decoding where the format allows."""
    with _opened(data) as image:
        width, height = image.size[::-1] if _orientation(image) >= 5 else image.size
        if image.format == "PNG":
            image.verify()
        # Opening a WebP has already checked the lengths of its parts.
        elif not (image.format == "WEBP" or _is_whole_jpeg(image, data) or _is_whole_heif(image, data)):
            image.load()
    return PictureInfo(f"image/{str(_format(data)).lower().replace('heif', 'heic')}", width, height)


def decode(data: bytes) -> Picture:
    """The picture as a person would see it: upright, 8-bit BGR."""
    with _opened(data) as image:
        orientation = _orientation(image)
        pixels = None
        if image.mode in ("RGB", "L") and _is_whole_jpeg(image, data):
            pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
        return _upright(_bgr(image) if pixels is None else pixels, orientation)


def decode_depth(data: bytes) -> NDArray[np.uint8] | NDArray[np.uint16] | None:
    """The raw values of a one-channel picture of 8 or 16 bits, upright; None for any other picture."""
    with _opened(data) as image:
        if image.mode != "L" and not image.mode.startswith("I"):
            return None
        orientation = _orientation(image)
        return _upright(np.array(image) if image.mode == "L" else _sixteen_bits(image), orientation)


def encode_jpeg(picture: Picture, quality: int = 92) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def shrink(picture: Picture, longest: int) -> Picture:
    """The picture with no side over `longest`; itself, not a copy, if it is small enough."""
    height, width = picture.shape[:2]
    scale = longest / max(height, width)
    if scale >= 1:
        return picture
    # Halving bilinearly averages as INTER_AREA does, at a fraction of its cost for uneven ratios.
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small: NDArray[Any] = picture
    while small.shape[1] >= 2 * size[0] and small.shape[0] >= 2 * size[1]:
        small = cv2.resize(small, (small.shape[1] // 2, small.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cast(Picture, cv2.resize(small, size, interpolation=cv2.INTER_LINEAR))


def _format(data: bytes) -> str | None:
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return "WEBP"
    if data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS:
        return "HEIF"
    return next((name for name, starts in _SIGNATURES.items() if data.startswith(starts)), None)


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """The picture with only its header read. Whatever its decoder then objects to becomes a PictureError."""
    if not data:
        raise PictureError("the file is empty")
    if len(data) > MAX_BYTES:
        raise PictureError(f"the file is too large: the limit is {MAX_BYTES // 2**20} MB")
    name = _format(data)
    if name is None:
        raise PictureError("not a picture: use JPEG, PNG, TIFF, WebP, BMP or HEIC")
    if name == "HEIF":
        import pillow_heif

        pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    try:
        with Image.open(io.BytesIO(data), formats=[name]) as image:
            if image.width * image.height > MAX_PIXELS:
                size = f"{image.width} x {image.height} pixels"
                raise PictureError(
                    f"the picture is too large: {size}, and the limit is {MAX_PIXELS / 1e6:g} megapixels"
                )
            yield image
    except (PictureError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise a dozen kinds of error for damaged bytes.
        raise PictureError("the picture is cut short or damaged") from error


def _is_whole_jpeg(image: Image.Image, data: bytes) -> bool:
    """Compressed data never holds the end marker, so one after the headers (and their thumbnail) is the real end."""
    if image.format not in ("JPEG", "MPO"):
        return False
    return data.find(_JPEG_END, cast(Any, image).fp.tell()) >= 0


def _is_whole_heif(image: Image.Image, data: bytes) -> bool:
    """The file is a run of boxes that each start with their length, and one of them holds the pixels."""
    start, kinds = 0, list[bytes]()
    while image.format == "HEIF" and start < len(data) and len(kinds) < _MAX_BOXES:
        length = int.from_bytes(data[start : start + 4])
        kinds.append(data[start + 4 : start + 8])
        start += int.from_bytes(data[start + 8 : start + 16]) if length == 1 else length
    return start == len(data) and b"mdat" in kinds


def _orientation(image: Image.Image) -> int:
    if image.format in ("TIFF", "HEIF"):  # Their decoders turn the picture themselves.
        return 1
    try:
        # PNG's own getexif decodes the whole picture.
        orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    except (SyntaxError, OSError, ValueError, struct.error):  # Broken metadata doesn't spoil the pixels.
        return 1
    return int(orientation) if orientation is not None and orientation in range(1, 9) else 1


def _upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    if orientation >= 5:
        pixels = cv2.transpose(pixels)
    flip = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    return pixels if flip is None else cv2.flip(pixels, flip)


def _sixteen_bits(image: Image.Image) -> NDArray[np.uint16]:
    return cast(NDArray[np.uint16], np.asarray(image).clip(0, 65535).astype(np.uint16))


def _bgr(image: Image.Image) -> NDArray[Any]:
    if image.mode == "F":
        values = np.nan_to_num(np.asarray(image))
        gain = 255 / max(1.0, float(values.max()))
        return np.asarray(cv2.cvtColor(cv2.convertScaleAbs(values, alpha=gain), cv2.COLOR_GRAY2BGR))
    if image.mode.startswith("I"):
        # Pillow would clip these at 255. Machine-vision cameras fill only 10 or 12 of the 16 bits.
        values = _sixteen_bits(image)
        bits = next(bits for bits in _SENSOR_BITS if int(values.max()) < 2**bits)
        return cv2.cvtColor((values >> (bits - 8)).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, _BACKDROP), image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)
