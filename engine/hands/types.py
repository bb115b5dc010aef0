"""What the hand reader and the tracker give back."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from engine.rps.rules import Move
from engine.types import Picture, Point

Gesture = Move | Literal["none"]
Floats = NDArray[np.floating[Any]]

Depth = NDArray[np.uint16] | NDArray[np.uint8]
"""Millimetres, or 8 bits of unknown scale with darker nearer. Zero is unknown. Pixel for pixel with its picture."""

BONES = ((0, 1, 2, 3, 4), (0, 5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15, 16), (0, 17, 18, 19, 20), (5, 9, 13, 17))
"""Lines through the landmarks: the thumb, the four fingers and the knuckles."""


@dataclass(frozen=True, eq=False)
class Hand:
    """Places are in pixels. A hand seen in colour has landmarks; one seen in depth alone has an outline."""

    gesture: Gesture
    confidence: float
    fingers: int | None
    """How many are raised, not counting the thumb; None for a shape that is no count."""
    centre: Point
    size: float
    """About the length of the palm."""
    landmarks: Floats | None = None
    """21 x 2: the wrist, then four joints a finger from thumb to little, each ending at its tip."""
    outline: Floats | None = None
    distance_mm: float | None = None

    def lines(self, width: int, height: int) -> list[list[list[float]]]:
        """Polylines that draw the hand, as fractions of the picture, ready for JSON."""
        if self.landmarks is not None:
            lines = [self.landmarks[list(bone)] for bone in BONES]
        else:
            lines = [] if self.outline is None else [np.vstack([self.outline, self.outline[:1]])]
        return [(line.astype(float) / (width, height)).round(3).tolist() for line in lines]


@dataclass(frozen=True, eq=False)
class Body:
    """Each is 2 x 2, in pixels: the person's left, then right. A joint out of sight is NaN."""

    shoulders: Floats
    elbows: Floats
    wrists: Floats


@dataclass(frozen=True, eq=False)
class Throw:
    move: Move | None
    confidence: float = 0.0
    frames: int = 0
    """How many agreed."""
    image: Picture | None = None


@dataclass(frozen=True)
class Sight:
    hand: Hand | None = None
    waved: bool = False
    games: int | None = None
    leaning: int | None = None
    throw: Throw | None = None
