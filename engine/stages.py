"""A paper's method laid open, stage by stage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.types import Picture


@dataclass(frozen=True)
class Stage:
    title: str
    picture: Picture
    """BGR, or one channel."""
    note: str = ""


@dataclass(frozen=True)
class Walkthrough:
    stages: Sequence[Stage]
    result: Mapping[str, Any]
    """The keys of `read --json`."""
    figures: Mapping[str, str] = field(default_factory=dict)
    """What the method reports, by its name in words."""
    chosen: Mapping[str, float] = field(default_factory=dict)
    """The value used for each parameter that the method can choose by itself."""
