"""Ways for dice to lie."""

from collections.abc import Sequence
from math import ceil, cos, pi, sin, tau

import numpy as np

from engine.dice.render.pose import Pose
from engine.dice.render.rig import Rig

_TRIES = 200


def landing_place(rig: Rig, rng: np.random.Generator, within: float = 1) -> tuple[float, float]:
    away, heading = within * rng.random() ** 0.5, rng.uniform(0, tau)
    return rig.camera.on_table(0.5 + rig.reach[0] * away * cos(heading), 0.5 + rig.reach[1] * away * sin(heading))


def scattered(rig: Rig, faces: Sequence[int], rng: np.random.Generator, *, gap: float = 0.5) -> list[Pose]:
    """Anywhere in reach, with at least `gap` of a side between them."""
    poses: list[Pose] = []
    for face in faces:
        for _ in range(_TRIES):
            pose = Pose.resting(int(face), *landing_place(rig, rng), rng.uniform(0, tau))
            if all(clearance(pose, other) >= gap for other in poses):
                break
        else:
            raise ValueError(f"There is no room for {len(faces)} dice on this table.")
        poses.append(pose)
    return poses


def abreast(rig: Rig, faces: Sequence[int], rng: np.random.Generator, *, rows: int = 1) -> list[Pose]:
    """Side against side, in a row or a block near the middle."""
    columns = ceil(len(faces) / rows)
    (x, y), turn = landing_place(rig, rng, 0.15), rng.uniform(0, tau)
    poses = []
    for index, face in enumerate(faces):
        along, across = (index % columns - (columns - 1) / 2) * 1.01, (index // columns - (rows - 1) / 2) * 1.01
        place = x + along * cos(turn) - across * sin(turn), y + along * sin(turn) + across * cos(turn)
        poses.append(Pose.resting(int(face), *place, turn + int(rng.integers(4)) * pi / 2))
    return poses


def clearance(one: Pose, other: Pose) -> float:
    """The widest gap between two dice along any of their edges; negative where they overlap."""
    between = other.centre - one.centre
    axes = np.hstack([one.rotation, other.rotation]).T
    extent = np.abs(axes @ one.rotation).sum(1) * one.side + np.abs(axes @ other.rotation).sum(1) * other.side
    return float((np.abs(axes @ between) - extent / 2).max())
