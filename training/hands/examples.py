"""What the classifiers learn from: drawn hands, and the labelled pictures seen in several ways each."""

import csv
from collections.abc import Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from engine import pictures
from engine.hands import blobs
from engine.hands.classifiers import skeleton_features
from engine.hands.depth import cuts_of_unscaled
from engine.hands.drawn import depth as drawing
from engine.hands.drawn.skeletons import posed, rotation, viewpoint
from engine.hands.landmarks import PRESENT, Landmarker, evened, square_of
from engine.hands.shapes import SHAPES, Shape
from engine.hands.types import Floats

DRAWN_SKELETONS = 20_000
DRAWN_PATCHES = 26_000
SKELETONS_A_PICTURE = 3
PATCHES_A_PICTURE = 8

_SHARES = np.array([3, 3, 3, 2, 1.5, 3.5, 3])


@dataclass(frozen=True)
class Examples:
    inputs: Floats
    allowed: NDArray[np.bool]
    """The shapes that each may be: a picture labelled `none` is any shape but a move."""
    files: NDArray[np.str_]

    @classmethod
    def of(cls, rows: list[tuple[Floats, str, str]]) -> "Examples":
        inputs, labels, files = zip(*rows, strict=True)
        allowed = [
            [shape == label or (label == "none" and n >= 3) for n, shape in enumerate(SHAPES)] for label in labels
        ]
        return cls(np.array(inputs, np.float32), np.array(allowed), np.array(files))

    def without(self, files: Set[str]) -> "Examples":
        kept = ~np.isin(self.files, list(files))
        return Examples(self.inputs[kept], self.allowed[kept], self.files[kept])


def labelled(folder: Path, kind: str) -> dict[str, str]:
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as table:
        return {row["file"]: row["gesture"] for row in csv.DictReader(table) if row["kind"] == kind}


def drawn_skeletons(rng: Generator) -> Examples:
    rows = []
    for shape in _shapes(DRAWN_SKELETONS, _SHARES[:-1], rng):
        # A palm hidden behind its fingers comes out too short.
        joints = posed(shape, rng) * (1, rng.uniform(0.75, 1.1), 1) @ viewpoint(rng, yaw=40, pitch=20)
        # The landmark model is least sure of depth, and its two estimates err apart.
        points, world = (
            joints * (*rng.uniform(0.88, 1.12, 2), rng.uniform(0.5, 1.3))
            + rng.normal(0, rng.uniform(1, 5), (21, 3)) * (1, 1, 1.5)
            for _ in range(2)
        )
        rows.append((skeleton_features(points, world), str(shape), ""))
    return Examples.of(rows)


def real_skeletons(folder: Path, landmarker: Landmarker, rng: Generator) -> Examples:
    rows = []
    for file, label in labelled(folder, "colour").items():
        picture = pictures.decode((folder / file).read_bytes())
        if not (first := landmarker.search(picture)):
            continue
        found, square = [first], square_of(first.points)
        for _ in range(SKELETONS_A_PICTURE - 1):
            x, y = rng.normal((square.x, square.y), 0.05 * square.side)
            nudged = replace(
                square, x=x, y=y, side=square.side * rng.uniform(0.9, 1.2), turn=rng.normal(square.turn, 0.2)
            )
            found.append(landmarker.skeleton(evened(picture) if rng.random() < 0.5 else picture, nudged))
        rows += [(skeleton_features(s.points, s.world), label, file) for s in found if s.presence > PRESENT]
    return Examples.of(rows)


def drawn_patches(rng: Generator) -> Examples:
    rows = []
    for shape in _shapes(DRAWN_PATCHES, _SHARES, rng):
        band = rng.uniform(110, 190)
        if blob := next(blobs.nearest_first(blobs.cleaned(_drawn_depth(shape, rng)), 1, band), None):
            rows.append((blob.patch(), str(shape), ""))
    return Examples.of(rows)


def real_patches(folder: Path, rng: Generator) -> Examples:
    rows = []
    for file, label in labelled(folder, "depth").items():
        depth = pictures.decode_depth((folder / file).read_bytes())
        assert depth is not None
        for _ in range(PATCHES_A_PICTURE):
            warp = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1) @ np.diag([*rng.uniform(0.85, 1.1, 2), 1])
            side = round(1.2 * np.hypot(*depth.shape))
            warp[:, 2] = side / 2 - warp[:, :2] @ depth.shape[::-1] / 2
            warped: NDArray[Any] = cv2.warpAffine(depth, warp, (side, side), flags=cv2.INTER_NEAREST)
            if depth.dtype == np.uint8:  # The two coarsest scales are those that part a hand from its body.
                cuts = cuts_of_unscaled(warped)[-2:]
            else:
                cuts = list(blobs.nearest_first(blobs.cleaned(warped), 1, rng.uniform(110, 190)))
            if cuts:
                rows.append((cuts[rng.integers(len(cuts))].patch(), label, file))
    return Examples.of(rows)


def _shapes(count: int, shares: Floats, rng: Generator) -> list[Shape]:
    return [SHAPES[n] for n in rng.choice(len(shares), count, p=shares / shares.sum())]


def _drawn_depth(shape: Shape, rng: Generator) -> NDArray[np.uint16]:
    scale, roughness = rng.uniform(0.26, 0.55), rng.uniform(0, 1.6)
    side = round(340 * scale)
    depth = np.full((side, side), drawing.FAR_MM + 100, np.float32)
    view = viewpoint(rng, yaw=rng.choice([18, 40]), pitch=16) @ rotation(0, 0, rng.normal(0, 15))
    middle = side / 2, side / 2, 800.0
    if shape != "nothing":
        drawing.draw(drawing.hand(shape, rng, view), depth, middle, scale)
    elif rng.random() < 0.3:  # A hand that can't be parted from what is behind it.
        drawing.draw(drawing.hand(SHAPES[rng.integers(6)], rng, view), depth, middle, scale)
        x = rng.choice([-1, 1]) * rng.uniform(40, 150)
        top, bottom = np.array([(x, rng.uniform(-100, 120), 160), (x, 400, 160)])
        drawing.draw([(top, bottom, 130, 130)], depth, middle, scale)
    else:
        drawing.draw(drawing.clutter(rng), depth, middle, scale * rng.uniform(0.2, 1))
    if rng.random() < 0.4:  # The picture's edge, or a dark sleeve.
        depth[round(side / 2 + rng.uniform(40, 120) * scale) :] = drawing.FAR_MM + 100
    # Sensors differ in how much they fatten what is near, and in how narrow a gap they see.
    fat, gap = (np.ones((n, n), np.uint8) for n in (rng.choice([1, 1, 2, 1 + int(6 * scale)]), rng.choice([1, 3])))
    depth = np.asarray(cv2.morphologyEx(cv2.erode(depth, fat), cv2.MORPH_OPEN, gap), np.float32)
    return drawing.sensed(depth, rng, roughness)
