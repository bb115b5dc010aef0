"""Small labelled pictures to learn from, and the rendered ones among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from engine.dice.render.scenes import Scene, random_scene
from engine.dice.render.truth import Truth
from engine.dice.render.variety import log_uniform
from engine.pictures import decode
from engine.types import Picture

WIDTH, HEIGHT = 288, 224
FIRST_SEED = 10_000_000
"""Seeds below this are left for tests and measurements."""

DIE = np.dtype(
    [("face", "i8"), ("at", "f4", 2), ("size", "f4"), ("rise", "f4", 2), ("fouls", "f4", 3), ("pips", "f4", (6, 2))]
)
"""`fouls` are cocked, stacked and hidden. What is not known, and a pip that the face lacks, is NaN."""

Dice = NDArray[np.void]
Place = tuple[float, float, float]
"""Across, down and size."""
T = TypeVar("T")

_MISHAPS = {"cocked": 0.3, "stacked": 0.25, "cut off": 0.15, "covered": 0.2}


@dataclass(frozen=True)
class Example:
    picture: Picture
    dice: Dice

    def has_no_die_at(self, place: Place) -> bool:
        x, y, size = place
        sizes = self.dice["size"]
        near = np.hypot(*(self.dice["at"] - (x, y)).T) < 0.48 * sizes
        return not (near & (sizes < 1.9 * size) & (size < 1.9 * sizes)).any()


def any_of(things: Sequence[T], rng: np.random.Generator) -> T:
    return things[int(rng.integers(len(things)))]


def six_pips(pips: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    return [*pips, *[(np.nan, np.nan)] * (6 - len(pips))]


def rendered(seeds: range, backdrops: Sequence[Picture]) -> list[Example]:
    return [_render(FIRST_SEED + seed, backdrops) for seed in tqdm(seeds, "rendering", disable=None)]


def huddles(seeds: range) -> list[Example]:
    """Small scenes of a few dice, most with a stack. They are quick to draw, and the inspector needs many."""
    return [_huddle(FIRST_SEED + seed) for seed in tqdm(seeds, "rendering", disable=None)]


def load_picture(path: Path) -> Picture:
    return decode(path.read_bytes())


def _render(seed: int, backdrops: Sequence[Picture]) -> Example:
    rng = np.random.default_rng([seed, 1])
    scene = random_scene(
        seed,
        width=WIDTH,
        height=HEIGHT,
        die_size=log_uniform(rng, 16, 52) if rng.random() < 0.88 else rng.uniform(52, 130),
        count=int(rng.integers(3, 11)),
        mishaps=[mishap for mishap, chance in _MISHAPS.items() if rng.random() < chance],
        table=_part_of(any_of(backdrops, rng), rng) if backdrops and rng.random() < 0.2 else None,
    )
    return _example(scene)


def _huddle(seed: int) -> Example:
    rng = np.random.default_rng([seed, 2])
    size = log_uniform(rng, 16, 44)
    side, count = round(size * rng.uniform(5, 7)), int(rng.integers(1, 4))
    mishaps = ["stacked"] * (rng.random() < 0.75) + ["cocked"] * (rng.random() < 0.3)
    return _example(random_scene(seed, width=side, height=side, die_size=size, count=count, mishaps=mishaps))


def _example(scene: Scene) -> Example:
    return Example(scene.picture, _labels(die for die in scene.dice if not _buried(die, scene.dice)))


def _part_of(picture: Picture, rng: np.random.Generator) -> Picture:
    height, width = picture.shape[:2]
    scale = min(width / WIDTH, height / HEIGHT) * rng.uniform(0.3, 1)
    wide, tall = int(WIDTH * scale), int(HEIGHT * scale)
    left, top = rng.integers(width - wide + 1), rng.integers(height - tall + 1)
    part = cv2.resize(picture[top : top + tall, left : left + wide], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.flip(part, int(rng.integers(-1, 2))), np.uint8)


def _buried(die: Truth, dice: Sequence[Truth]) -> bool:
    """Too little of it shows to learn from."""
    return die.hidden > 0.7 or (
        die.covered
        and any(
            other.stacked and other is not die and np.hypot(other.x - die.x, other.y - die.y) < 0.7 * die.size
            for other in dice
        )
    )


def _labels(dice: Iterable[Truth]) -> Dice:
    rows = [
        (d.face, (d.x, d.y), d.size, d.rise, (d.cocked, d.stacked, d.covered or d.cut_off), six_pips(d.pips))
        for d in dice
    ]
    return np.array(rows, DIE)
