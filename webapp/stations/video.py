"""The newest frame of each camera, for live viewers. A frame is encoded only if someone looks, and only once."""

import time
from dataclasses import dataclass, field
from functools import cached_property

from engine.pictures import encode_jpeg, shrink
from engine.types import Picture

FRESH_S = 2.0
WIDEST_PX = 960


@dataclass
class Still:
    pixels: Picture
    at: float = field(default_factory=time.monotonic)

    @cached_property
    def jpeg(self) -> bytes:
        return encode_jpeg(shrink(self.pixels, WIDEST_PX), quality=75)


_newest: dict[str, Still] = {}


def show(slug: str, pixels: Picture) -> None:
    _newest[slug] = Still(pixels)


def newest(slug: str) -> Still | None:
    """Never an old picture: a camera that has gone silent has none."""
    still = _newest.get(slug)
    return still if still and time.monotonic() - still.at < FRESH_S else None
