"""A pinhole camera that looks at the middle of the table."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, sin

import numpy as np
from numpy.typing import NDArray

from engine.types import Point

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Camera:
    width: int = 640
    height: int = 480
    die_size: float = 44
    """Pixels to the side of a die in the middle of the frame."""
    distance: float = 30
    """In die sides. The nearer, the stronger the perspective."""
    tilt: float = 0
    """Radians from straight down."""
    roll: float = 0
    stretch: float = 1
    """How much wider than tall a square comes out."""

    @cached_property
    def position(self) -> Floats:
        return np.array([0, -self.distance * sin(self.tilt), 1 + self.distance * cos(self.tilt)])

    @cached_property
    def matrix(self) -> Floats:
        """Takes a direction from the camera to homogeneous pixels."""
        down, side = self.tilt, self.roll
        tilted = np.array([[1, 0, 0], [0, -cos(down), -sin(down)], [0, sin(down), -cos(down)]])
        rolled = np.array([[cos(side), -sin(side), 0], [sin(side), cos(side), 0], [0, 0, 1]])
        focal, wide = self.die_size * self.distance, self.stretch**0.5
        lens = np.array([[focal * wide, 0, self.width / 2], [0, focal / wide, self.height / 2], [0, 0, 1]])
        return np.asarray(lens @ rolled @ tilted)

    @cached_property
    def rays(self) -> Floats:
        """Takes homogeneous pixels to a direction from the camera."""
        return np.linalg.inv(self.matrix)

    def project(self, points: Floats) -> Floats:
        """N x 3 places to N x 2 pixels."""
        seen = (points - self.position) @ self.matrix.T
        return np.asarray(seen[:, :2] / seen[:, 2:])

    def on_table(self, across: float, down: float) -> Point:
        """Where a die lies whose top face shows at these fractions of the frame."""
        ray = self.rays @ (across * self.width, down * self.height, 1)
        x, y, _ = self.position + ray * (self.position[2] - 1) / max(-ray[2], 0.1)
        return float(x), float(y)
