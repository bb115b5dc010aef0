"""The vocabulary that every reader shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Height x width x 3, BGR."""

Point = tuple[float, float]

Region = Sequence[Point]
"""A polygon whose corners are fractions of the picture's width and height, so that it outlives a change of size."""


@dataclass(frozen=True)
class Landing:
    """Something came to rest: the makings of one round."""

    frames: Sequence[Picture]
    """The still frames to read, oldest first."""
    replay: Sequence[Picture] = ()
    """Small frames of the last second before it rested."""
    doubt: str | None = None
    """Why a person should decide whether this was a round at all."""


class Watcher(Protocol):
    """Follows one unbroken run of frames. What lies on the table when it starts is never a landing."""

    @property
    def trouble(self) -> str | None:
        """`moved` or `covered` while the camera seems to be so."""

    def see(self, frame: Picture, at: float) -> Landing | None:
        """Take the next frame, captured at `at` seconds on a steady clock."""

    def press(self) -> None:
        """The dealer's key: land whatever is next seen at rest."""
