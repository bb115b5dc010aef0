"""A jointed hand in millimetres: x towards the thumb, y along the fingers, z out of the palm."""

import cv2
import numpy as np
from numpy.random import Generator

from engine.hands.shapes import Shape
from engine.hands.types import Floats

_KNUCKLES = np.array([(25, 88, 0), (3, 91, -3), (-17, 85, 0), (-34, 75, 5)])
_BONES = np.array([(42, 24, 20), (46, 28, 21), (43, 27, 21), (33, 20, 19)])
_FAN = np.array([1.0, 0.1, -0.7, -1.7])
_THUMB_ROOT = (22, 20, 8)
_THUMB_BONES = np.array([38, 32, 26])

# The least and most degrees of bend at a finger's three joints.
_BENDS = {
    "|": ((-12, 0, 0), (22, 20, 12)),
    "o": ((45, 80, 30), (95, 112, 75)),
    "c": ((25, 65, 25), (60, 100, 60)),
    "r": ((55, 5, 0), (90, 35, 20)),
}
# The direction of each of the thumb's bones.
_THUMBS = {
    "out": ((0.8, 0.55, 0.2), (0.85, 0.5, 0.1), (0.95, 0.25, 0)),
    "up": ((0.65, 0.7, 0.25), (0.6, 0.75, 0.15), (0.7, 0.65, 0)),
    "raised": ((0.55, 0.7, 0.45), (0.7, 0.5, 0.45), (0.95, 0.1, 0.2)),
    "along": ((0.5, 0.8, 0.3), (0.15, 0.97, 0.15), (0.05, 1, 0.05)),
    "resting": ((0.5, 0.75, 0.45), (0.1, 0.85, 0.5), (-0.4, 0.75, 0.45)),
    "across": ((0.35, 0.7, 0.6), (-0.35, 0.7, 0.55), (-0.85, 0.45, 0.1)),
    "tucked": ((0.25, 0.75, 0.6), (-0.6, 0.7, 0.3), (-0.9, 0.4, -0.1)),
    "opposed": ((0.3, 0.6, 0.75), (0, 0.6, 0.8), (-0.15, 0.55, 0.8)),
}
_FOLDED = "resting across tucked"
# Fingers from index to little (| straight, o curled, c loosely curled, r a roof), and the thumbs that go with them.
_POSES: dict[Shape, tuple[tuple[str, str], ...]] = {
    "rock": (("oooo", "along resting resting across across"),),
    "paper": (("||||", "out out up up along along along tucked tucked"),),
    "scissors": (("||oo", _FOLDED), ("||cc", _FOLDED), ("||oo", "across up out along"), ("||co", _FOLDED)),
    "one": (("|ooo", _FOLDED), ("|ooo", "across up out along"), ("|ccc", "across opposed")),
    "three": (("|||o", _FOLDED), ("|||c", _FOLDED), ("c|||", "resting opposed")),
    "other": (
        *[("oooo", "out up raised")] * 4,
        ("ooo|", "out up across resting"),
        ("|oo|", "out across tucked"),
        ("o|oo", _FOLDED),
        ("rrrr", "opposed"),
        ("rrrr", "opposed"),
        ("|c||", _FOLDED),
    ),
}


def posed(shape: Shape, rng: Generator) -> Floats:
    """The 21 landmarks of one of the many hands that make this shape."""
    fingers, thumbs = _POSES[shape][rng.integers(len(_POSES[shape]))]
    build = np.array([rng.uniform(0.88, 1.12), rng.uniform(0.92, 1.08), 1])
    fan = _FAN * rng.choice([rng.uniform(-2, 3), rng.uniform(3, 17)])
    if shape == "three":
        fan = _FAN * rng.uniform(5, 17)
    if shape == "scissors":
        fan[:2] = np.array([1, -0.8]) * rng.uniform(2, 18)
    length, tension = rng.uniform(0.88, 1.1), rng.random(3)
    joints = [np.zeros((1, 3)), _thumb(str(rng.choice(thumbs.split())), rng)]
    for finger, state in enumerate(fingers):
        least, most = np.array(_BENDS[state])
        bends = np.radians(np.cumsum(least + (most - least) * (0.65 * tension + 0.35 * rng.random(3))))
        aside = np.radians(fan[finger] + rng.normal(0, 1.5) if state == "|" else rng.normal(0, 3))
        directions = np.column_stack([np.cos(bends) * np.sin(aside), np.cos(bends) * np.cos(aside), np.sin(bends)])
        joints.append(_chain(_KNUCKLES[finger] * build, directions, length * _BONES[finger]))
    return np.vstack(joints)


def viewpoint(rng: Generator, yaw: float, pitch: float) -> Floats:
    """A matrix that turns rows of points to face a camera (x right, y down, z away), fingers about up.

    It shows either hand, from the palm or the back; `yaw` and `pitch` are the spreads in degrees.
    """
    turn = rotation(0, rng.normal(0, yaw) + 180 * (rng.random() < 0.35), 0) @ rotation(rng.normal(0, pitch), 0, 0)
    return np.asarray(turn * (rng.choice([-1, 1]), -1, -1))


def rotation(x: float, y: float, z: float) -> Floats:
    return np.asarray(cv2.Rodrigues(np.radians([x, y, z]))[0], float)


def _thumb(name: str, rng: Generator) -> Floats:
    directions = np.array(_THUMBS[name]) + rng.normal(0, 0.08, 3) + rng.normal(0, 0.06, (3, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return _chain(np.array(_THUMB_ROOT), directions, _THUMB_BONES * rng.uniform(0.9, 1.1))


def _chain(root: Floats, directions: Floats, lengths: Floats) -> Floats:
    return np.cumsum(np.vstack([root, directions * lengths[:, None]]), axis=0)
