"""What a drawn die really shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import radians

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.dice.render.camera import Camera, Floats
from engine.dice.render.pose import Pose, face_axes
from engine.dice.render.style import DieStyle
from engine.types import Point

COCKED = radians(10)
_OUTLINE = np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
_PIP_PLACES = np.array(list(product((-0.55, 0, 0.55), repeat=2)))


@dataclass(frozen=True)
class Truth:
    face: int
    x: float
    y: float
    size: float
    """The side of a square as large as its top face, in pixels."""
    pips: tuple[Point, ...]
    outline: tuple[Point, ...]
    """The corners of its top face."""
    rise: Point
    """Which way is up out of its top face, as the picture shows it: no length from overhead, 1 from the side."""
    cocked: bool
    stacked: bool
    cut_off: bool
    """A place where a pip could be lies outside the frame."""
    hidden: float
    """The share that can't be seen of the places where a pip could be."""

    @property
    def covered(self) -> bool:
        return self.hidden > 0

    @property
    def fair(self) -> bool:
        return not (self.cocked or self.stacked or self.cut_off or self.covered)


def truth_of(camera: Camera, pose: Pose, style: DieStyle, others: Sequence[Pose]) -> Truth:
    across, along, out = face_axes(pose.face)

    def on_top(points: Floats) -> Floats:
        return pose.place(points @ np.array([across, along]) + out)

    def pixels(points: Floats) -> tuple[Point, ...]:
        return tuple((x, y) for x, y in camera.project(on_top(points)).tolist())

    outline = pixels(_OUTLINE)
    places = on_top(_PIP_PLACES)
    seen = camera.project(places)
    near = [other for other in others if np.abs(other.centre - pose.centre).max() < 3]
    middle = on_top(np.zeros((1, 2)))
    (x, y), raised = camera.project(np.vstack([middle, middle + pose.rotation @ out / 100]))
    depth = ((middle[0] - camera.position) @ camera.matrix[2]) / camera.distance
    rise_x, rise_y = ((raised - (x, y)) * 100 * depth / camera.die_size).tolist()
    return Truth(
        pose.face,
        float(x),
        float(y),
        size=cv2.contourArea(np.array(outline, np.float32)) ** 0.5,
        pips=pixels(style.pips(pose.face)),
        outline=outline,
        rise=(rise_x, rise_y),
        cocked=pose.lean > COCKED,
        stacked=bool(pose.centre[2] > pose.side),
        cut_off=bool((seen < 0).any() or (seen > (camera.width - 1, camera.height - 1)).any()),
        hidden=float(np.any([_hides(other, places, camera.position) for other in near], axis=0).mean()),
    )


def _hides(die: Pose, places: Floats, eye: Floats) -> NDArray[np.bool_]:
    start = (places - die.centre) @ die.rotation * 2 / die.side
    step = 1 / ((eye - places) @ die.rotation + 1e-9)
    middle, reach = -start * step, np.abs(step) * 0.97
    return np.asarray(np.maximum((middle - reach).max(1), 0) < (middle + reach).min(1))
