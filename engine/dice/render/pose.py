"""Where a die is, and which way up."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import cos, sin

import cv2
import numpy as np

from engine.dice.render.camera import Floats

FACES = (2, 5, 3, 4, 1, 6)
"""The faces that look along a die's own +x, -x, +y, -y, +z and -z. Opposite faces add up to seven."""

CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


@cache
def face_axes(face: int) -> Floats:
    """Rows: across the face, along it, and out of it, in the die's own frame."""
    axis, negative = divmod(FACES.index(face), 2)
    return np.roll(np.eye(3), -axis - 1, axis=0) * [[1], [1], [-1 if negative else 1]]


def _rotation(x: float, y: float, z: float) -> Floats:
    return np.asarray(cv2.Rodrigues(np.array([x, y, z], np.float64))[0], np.float64)


@dataclass(frozen=True, eq=False)
class Pose:
    centre: Floats
    rotation: Floats
    """Takes the die's own frame to the table's."""
    side: float = 1

    @classmethod
    def resting(cls, face: int, x: float, y: float, turn: float = 0, side: float = 1) -> "Pose":
        across, along, out = face_axes(face)
        upright = np.array([across, along * out.sum(), out])
        return cls(np.array([x, y, side / 2]), _rotation(0, 0, turn) @ upright, side)

    def moved(self, dx: float = 0, dy: float = 0, dz: float = 0) -> "Pose":
        return replace(self, centre=self.centre + np.array([dx, dy, dz]))

    def rolled(self, heading: float, angle: float) -> "Pose":
        """Tipped towards `heading` by `angle`, both in radians, with its lowest corner on the table."""
        rotation = _rotation(-sin(heading) * angle, cos(heading) * angle, 0) @ self.rotation
        height = np.abs(rotation[2]).sum() * self.side / 2
        return replace(self, centre=np.array([*self.centre[:2], height]), rotation=rotation)

    @property
    def face(self) -> int:
        """The face that looks most nearly up."""
        up = self.rotation[2]
        axis = int(np.abs(up).argmax())
        return FACES[2 * axis + int(up[axis] < 0)]

    @property
    def lean(self) -> float:
        """Radians from lying flat."""
        return float(np.arccos(min(1, np.abs(self.rotation[2]).max())))

    def place(self, points: Floats) -> Floats:
        """Points of the die's own frame, in which it spans -1 to 1, on the table."""
        return np.asarray(points @ self.rotation.T * (self.side / 2) + self.centre)
