"""Puts places and pips to real photographs, whose labels give only the faces or loose boxes."""

import csv
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot
from pathlib import Path

import numpy as np

from engine.dice.network.doubts import pips_agree
from engine.dice.network.finder import Candidate
from engine.dice.network.looks import Look, look_at
from engine.dice.network.sessions import Networks
from engine.dice.network.survey import survey
from engine.types import Picture
from training.dice.examples import DIE, Dice, load_picture, six_pips

LEFT_OUT = ("burak-cctv", "damiantab-carpet", "karolass-casino", "keller-mixed", "matteo-webcam")
"""The sources on which accuracy is measured."""

_OVERHEAD = 0.4
Row = dict[str, str]


@dataclass(frozen=True)
class Photograph:
    source: str
    picture: Picture
    dice: Dice
    overhead: bool


def labelled(networks: Networks, datasets: Path, *, without: Sequence[str] = ()) -> list[Photograph]:
    """Only photographs in which every labelled die could be placed."""
    folder = datasets / "dice"
    boxes = defaultdict(list)
    for box in _rows(folder / "boxes.csv"):
        boxes[box["file"]].append(box)
    photographs = []
    for row in _rows(folder / "labels.csv"):
        source, faces = row["file"].split("/")[0], sorted(map(int, row["faces"].split()))
        if source in without:
            continue
        picture = load_picture(folder / row["file"])
        found = survey(networks, picture, None, None)
        looks = found.dice + found.maybes
        if row["file"] in boxes:
            looks = [look for box in boxes[row["file"]] if (look := _in_box(networks, picture, looks, box))]
        else:
            looks = _corrected(looks[: len(faces)], faces)
        if sorted(look.face for look in looks) == faces:
            overhead = all(hypot(*look.rise) < _OVERHEAD for look in looks)
            photographs.append(Photograph(source, picture, _labels(looks), overhead))
    return photographs


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as table:
        return list(csv.DictReader(table))


def _in_box(networks: Networks, picture: Picture, looks: Sequence[Look], box: Row) -> Look | None:
    x, y, width, height = np.array([float(box[key]) for key in ("cx", "cy", "w", "h")]) * (picture.shape[1::-1] * 2)
    side = (width * height) ** 0.5

    def fits(look: Look) -> bool:
        return bool(abs(look.x - x) < 0.35 * width and abs(look.y - y) < 0.4 * height and 0.4 < look.size / side < 1.2)

    middle = look_at(networks.reader, picture, [Candidate(x, y, 0.7 * side, 1)])
    look = next(filter(fits, [*looks, *look_at(networks.reader, picture, middle)]), None)
    return look and replace(look, face=int(box["face"]))


def _corrected(looks: list[Look], faces: Sequence[int]) -> list[Look]:
    """Where only the least confident die disagrees with the label, the label is right about it."""
    if not looks:
        return looks
    weakest, *rest = sorted(looks, key=lambda look: look.confidence)
    left = Counter(faces) - Counter(look.face for look in rest)
    return [replace(weakest, face=next(iter(left))), *rest] if left.total() == 1 and weakest.odds > 0 else looks


def _labels(looks: Sequence[Look]) -> Dice:
    rows = [
        (look.face, (look.x, look.y), look.size, np.nan, 0, six_pips(look.pips if pips_agree(look) else ()))
        for look in looks
    ]
    return np.array(rows, DIE)
