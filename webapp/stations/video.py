"""The newest frame of each camera, for live viewers. A frame is encoded only if someone looks, and only once."""

import time
from functools import cached_property

from engine.pictures import decode, encode_jpeg, shrink
from engine.types import Picture

FRESH_S = 2.0
FRAME_S = 1 / 20
WIDEST_PX = 960


class Still:
    """Made from pixels where the camera is, and from a JPEG in any other process."""

    def __init__(self, picture: Picture | bytes) -> None:
        self.at = time.monotonic()
        self.relayed = isinstance(picture, bytes)
        vars(self)["jpeg" if self.relayed else "pixels"] = picture

    @cached_property
    def pixels(self) -> Picture:
        return decode(self.jpeg)

    @cached_property
    def jpeg(self) -> bytes:
        return encode_jpeg(shrink(self.pixels, WIDEST_PX), quality=75)


_newest: dict[str, Still] = {}
_asked_at: dict[str, float] = {}


def show(slug: str, picture: Picture | bytes) -> None:
    _newest[slug] = Still(picture)


def newest(slug: str) -> Still | None:
    """Never an old picture: a camera that has gone silent has none. Another process's comes once it is asked for."""
    _asked_at[slug] = time.monotonic()
    return _fresh(slug)


def own(slug: str) -> Still | None:
    """The newest frame, if the camera is this process's."""
    return still if (still := _fresh(slug)) and not still.relayed else None


def wanted_from_elsewhere() -> set[str]:
    lately = time.monotonic() - FRESH_S
    return {slug for slug, at in list(_asked_at.items()) if at > lately and not own(slug)}


def _fresh(slug: str) -> Still | None:
    still = _newest.get(slug)
    return still if still and time.monotonic() - still.at < FRESH_S else None
