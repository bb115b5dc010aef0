"""Depth pictures of drawn hands, and of things that are not hands."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from engine.hands.drawn.skeletons import posed, rotation, viewpoint
from engine.hands.shapes import Shape
from engine.hands.types import Floats

Limb = tuple[Floats, Floats, float, float]
"""A rounded rod: its two ends and its radius at each, in millimetres."""

KINECT_FOCAL_PIXELS = 575
FAR_MM = 4000


def hand(shape: Shape, rng: Generator, view: Floats) -> list[Limb]:
    """A hand and its forearm, with the middle of the palm at the origin."""
    joints = posed(shape, rng)
    girth = rng.uniform(0.88, 1.15)
    limbs: list[Limb] = []
    for first, radius in zip(range(1, 21, 4), (14.0, 10.5, 10.5, 10.0, 9.0), strict=True):
        radii = pairwise(np.linspace(radius, 8.0 if first < 17 else 7.0, 4))
        limbs += [(a, b, *r) for (a, b), r in zip(pairwise(joints[first : first + 4]), radii, strict=True)]
        if first > 1:
            limbs.append((joints[first] * (0.65, 0.12, 0), joints[first], 15.0, 12.0))
    limbs += [(np.array([12.0, 14, 6]), joints[2], 19.0, 13.0), ((joints[1] + joints[5]) / 2, joints[2], 13.0, 11.0)]
    # A wrist bends to keep the forearm running away from the camera.
    arm = np.array([0, -1, 0]) @ view + rng.normal(0, 0.2, 3) + (0, 0, rng.uniform(0, 0.8))
    arm[2] = max(arm[2], -0.05)
    elbow, sleeve = 250 * arm / np.linalg.norm(arm) @ view.T, rng.uniform(22, 34)
    limbs += [(np.array([side, 0, 0]), elbow + np.array([side, 0, 0]), 19.0, sleeve) for side in (-10.0, 10.0)]
    middle = np.array([0, 50, 0])
    return [((a - middle) @ view, (b - middle) @ view, girth * r, girth * s) for a, b, r, s in limbs]


def clutter(rng: Generator) -> list[Limb]:
    """A head, a chest, an elbow, a bottle or a heap."""
    origin, down = np.zeros(3), np.array([0.0, 1, 0])
    match rng.integers(6):
        case 0:
            shoulders = np.array([[-150, 210, 0], [150, 210, 0]]) + np.array([0, 0, rng.uniform(20, 130)])
            nose = np.array([rng.normal(0, 25), 25, -78])
            head = (-20 * down, 45 * down, rng.uniform(72, 90), rng.uniform(52, 68))
            neck = (np.array([0.0, 60, 25]), shoulders.mean(axis=0), 50.0, 55.0)
            return [head, neck, (nose - 30 * down, nose, 10.0, 16.0), (shoulders[0], shoulders[1], 60.0, 60.0)]
        case 1:
            return [(-150 * down + (x, 0, 0), 250 * down + (x, 0, rng.normal(0, 40)), 110.0, 110.0) for x in (-60, 60)]
        case 2:
            return [(origin, rng.normal(0, 180, 3) * (1, 1, 0) + (0, 0, 120), 40.0, 42.0) for _ in range(2)]
        case 3:
            turn = rotation(rng.normal(0, 10), rng.normal(0, 25), 0)
            return [((a - (170, 0, 0)) @ turn, (b - (170, 0, 0)) @ turn, r, s) for a, b, r, s in _figure()]
        case 4:
            radius = rng.uniform(15, 70)
            return [(origin, down * rng.uniform(0, 400) + (0, 0, rng.uniform(0, 150)), radius, radius)]
    ends = rng.normal(0, (70, 70, 25), (rng.integers(2, 7), 2, 3))
    return [(a, b, rng.uniform(8, 45), rng.uniform(8, 45)) for a, b in ends]


def draw(limbs: Iterable[Limb], depth: NDArray[np.float32], at: tuple[float, float, float], scale: float) -> None:
    """Draw over `depth`, with the limbs' origin `at` a pixel and a distance, `scale` pixels to the millimetre."""
    for a, b, first, last in limbs:
        (ax, ay), (bx, by), reach = a[:2] * scale + at[:2], b[:2] * scale + at[:2], max(first, last) * scale + 1
        left, top = max(0, int(min(ax, bx) - reach)), max(0, int(min(ay, by) - reach))
        box = depth[top : max(0, int(max(ay, by) + reach) + 1), left : max(0, int(max(ax, bx) + reach) + 1)]
        x = np.arange(left, left + box.shape[1], dtype=np.float32) - float(ax)
        y = np.arange(top, top + box.shape[0], dtype=np.float32)[:, None] - float(ay)
        dx, dy = float(bx - ax), float(by - ay)
        along = ((x * dx + y * dy) / (dx * dx + dy * dy + 1e-3)).clip(0, 1)
        bulge = (float(first) + along * float(last - first)) ** 2
        bulge -= ((x - along * dx) ** 2 + (y - along * dy) ** 2) / scale**2
        surface = float(at[2] + a[2]) + along * float(b[2] - a[2]) - np.sqrt(np.abs(bulge))
        np.minimum(box, surface, out=box, where=bulge > 0)


def sensed(depth: NDArray[np.float32], rng: Generator, roughness: float = 1.0) -> NDArray[np.uint16]:
    """As a sensor gives it: ragged edges, smoothed relief, noise, and nothing where it is too far."""
    height, width = depth.shape
    wobble = rng.normal(0, 0.6 * roughness, (height // 4 + 1, width // 4 + 1, 2)).astype(np.float32)
    places = np.indices((width, height), np.float32).T + cv2.resize(wobble, (width, height))
    seen = cv2.remap(depth, places[..., 0], places[..., 1], cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    if roughness > 0.8:  # Structured light fattens what is near and bridges narrow gaps.
        seen = cv2.medianBlur(cv2.erode(seen, np.ones((2, 2), np.uint8)), 5)
    noisy = seen + rng.standard_normal(depth.shape, np.float32) * (0.5 + 1.5 * roughness)
    return np.where(seen < FAR_MM, noisy, 0).astype(np.uint16)


def visitor(shape: Shape, rng: Generator, at: tuple[float, float, float], depth: NDArray[np.float32]) -> None:
    """Draw someone who holds a hand out to a Kinect, at a pixel and a distance. `nothing` holds out no hand."""
    x, y, distance = at
    if shape != "nothing":
        view = viewpoint(rng, yaw=12, pitch=8) @ rotation(0, 0, rng.normal(0, 15))
        draw(hand(shape, rng, view), depth, at, KINECT_FOCAL_PIXELS / distance)
    draw(_figure(), depth, (x, y, distance + 450), KINECT_FOCAL_PIXELS / (distance + 450))


def room(width: int = 640, height: int = 480) -> NDArray[np.float32]:
    return np.full((height, width), 3200, np.float32)


def _figure() -> Iterator[Limb]:
    yield np.array([170.0, -170, 0]), np.array([170.0, -110, 0]), 80.0, 62.0
    yield np.array([170.0, -100, 20]), np.array([170.0, 50, 20]), 50.0, 50.0
    for x in (85.0, 170.0, 255.0):
        yield np.array([x, 110, 0]), np.array([x, 900, 0]), 110.0, 100.0
