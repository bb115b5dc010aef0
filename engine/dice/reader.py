"""The one door to every way of reading dice."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Protocol, cast

from engine.dice.types import DiceReading, Die
from engine.types import Picture, Region

_MODULES = {"network": "engine.dice.network.method", "grey": "engine.dice.grey.method"}
METHODS = tuple(_MODULES)
DEFAULT_METHOD = "network"


class _Method(Protocol):
    """What a method's module offers."""

    def version(self) -> str: ...

    def read(
        self, picture: Picture, *, count: int | None, region: Region | None, die_size: float | None
    ) -> DiceReading: ...

    def locate(
        self, picture: Picture, *, count: int | None, region: Region | None, die_size: float | None
    ) -> tuple[Die, ...]: ...


def read(
    frames: Sequence[Picture],
    *,
    method: str = DEFAULT_METHOD,
    count: int | None = None,
    region: Region | None = None,
    die_size: float | None = None,
) -> DiceReading:
    """Read still frames of one roll, oldest first. Places are in the last frame's pixels, as is `die_size`.

    The reading is sure only if the last frame's is, and every other frame shows the same faces.
    """
    if not len(frames):
        raise ValueError("there is no frame to read")
    *earlier, last = (_method(method).read(frame, count=count, region=region, die_size=die_size) for frame in frames)
    if last.sure and any(reading.faces != last.faces for reading in earlier):
        return replace(last, reason="the still frames don't show the same faces")
    return last


def locate(
    picture: Picture,
    *,
    method: str = DEFAULT_METHOD,
    count: int | None = None,
    region: Region | None = None,
    die_size: float | None = None,
) -> tuple[Die, ...]:
    """Where dice seem to lie, quickly and with no check of their faces."""
    return _method(method).locate(picture, count=count, region=region, die_size=die_size)


def version(method: str = DEFAULT_METHOD) -> str:
    """Names the code and weights that read, for the record."""
    return _method(method).version()


def _method(name: str) -> _Method:
    if name not in _MODULES:
        raise ValueError(f"unknown dice method {name!r}: choose {' or '.join(METHODS)}")
    return cast(_Method, import_module(_MODULES[name]))
