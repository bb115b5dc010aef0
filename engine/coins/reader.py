"""The one door to every way of reading coins."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace

from engine.coins import method as polar
from engine.coins.model import CoinModel
from engine.coins.types import CoinReading, Outline
from engine.coins.vq import method as vq
from engine.coins.vq.codebook import Codebook
from engine.types import Picture, Region

METHODS = ("polar", "vq")
DEFAULT_METHOD = "polar"


def read(
    frames: Sequence[Picture],
    *,
    method: str = DEFAULT_METHOD,
    model: CoinModel | None = None,
    codebook: Codebook | None = None,
    mm_per_pixel: float | None = None,
    region: Region | None = None,
) -> CoinReading:
    """Read still frames of one tray, oldest first. Places are in the last frame's pixels, as is `mm_per_pixel`.

    The reading is sure only if the last frame's is, and every other frame shows the same coins.
    The paper's method takes a codebook, and has no use for a model, a scale or a region.
    """
    if not len(frames):
        raise ValueError("there is no frame to read")
    if mm_per_pixel is not None and not 0 < mm_per_pixel < math.inf:
        raise ValueError("the scale must be a positive number of millimetres a pixel")
    if _is_paper(method):
        return vq.read(frames[-1], codebook or Codebook.shipped())
    model = model or CoinModel.shipped()
    *earlier, last = (polar.read(frame, model, mm_per_pixel=mm_per_pixel, region=region) for frame in frames)
    if last.sure and any(reading.names != last.names for reading in earlier):
        return replace(last, doubt="the still frames don't show the same coins")
    return last


def locate(picture: Picture, *, region: Region | None = None) -> tuple[Outline, ...]:
    """Where round things seem to lie, with no look at their designs."""
    return polar.locate(picture, CoinModel.shipped(), region=region)


def version(method: str = DEFAULT_METHOD, model: CoinModel | None = None) -> str:
    """Names the method and the numbers that read, for the record."""
    if _is_paper(method):
        return f"vq-1-{hashlib.sha256(Codebook.shipped().histograms.tobytes()).hexdigest()[:12]}"
    return f"polar-1-{(model or CoinModel.shipped()).digest}"


def _is_paper(method: str) -> bool:
    if method not in METHODS:
        raise ValueError(f"unknown coin method {method!r}: choose {' or '.join(METHODS)}")
    return method == "vq"
