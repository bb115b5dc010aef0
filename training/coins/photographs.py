"""The labelled photographs: labels.csv names each one's coins, and boxes.csv says where they are."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine import pictures
from engine.coins.ellipses import Array
from engine.types import Picture


@dataclass(frozen=True, eq=False)
class Photograph:
    path: Path
    source: str
    scene: bool
    side: str
    names: list[str]
    boxes: Array
    """Centre and size, as fractions of the picture's."""

    def open(self) -> tuple[Picture, Array]:
        """The picture, and each coin's x, y and radius in it."""
        picture = pictures.decode(self.path.read_bytes())
        x, y, width, height = (self.boxes * np.tile(picture.shape[1::-1], 2)).T
        return picture, np.column_stack([x, y, (width + height) / 4])


def photographs(folder: Path) -> list[Photograph]:
    boxes = defaultdict(list)
    for box in _rows(folder / "boxes.csv"):
        boxes[box["file"]].append(box)
    return [
        Photograph(
            folder / row["file"],
            row["file"].split("/")[0],
            row["kind"] == "scene",
            row["side"],
            [box["coin"] for box in boxes[row["file"]]],
            np.array([[float(box[key]) for key in ("cx", "cy", "w", "h")] for box in boxes[row["file"]]]),
        )
        for row in _rows(folder / "labels.csv")
    ]


def upright_tails(labelled: Sequence[Photograph]) -> list[Photograph]:
    """What the paper's method reads. Close-ups are nearly all upright."""
    return [each for each in labelled if not each.scene and each.side == "tails"]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))
