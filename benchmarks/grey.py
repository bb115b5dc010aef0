"""The dice paper's method: its accuracy on photographs and renders, and its speed."""

import csv
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.figures import Figure, datasets, median_ms
from engine import pictures
from engine.dice import reader
from engine.dice.render import layout, presets
from engine.types import Picture

CONTROLLED_SOURCES = ("burak-cctv", "thompson-wood")
SEEDS = range(9000, 9100)

read = partial(reader.read, method="grey")


def rendered_roll(seed: int) -> tuple[Picture, list[int]]:
    """Three to six dice on the paper's rig: two camera heights, a third abreast, a fifth at a quarter contrast."""
    rng = np.random.default_rng(seed)
    rig = presets.controlled(
        seed,
        die_size=(30, 52)[seed % 2],
        contrast=0.25 if seed % 5 == 0 else 1,
        surface="bowl" if seed % 7 == 0 else "felt",
    )
    faces = rng.integers(1, 7, rng.integers(3, 7)).tolist()
    if seed % 3 == 0:
        poses = layout.abreast(rig, faces, rng, rows=int(rng.integers(1, 3)))
    else:
        poses = layout.scattered(rig, faces, rng, gap=0.05)
    return rig.draw(poses, noise=rng), sorted(faces)


def run() -> Iterator[Figure]:
    rolls = [rendered_roll(seed) for seed in SEEDS]
    tally = sum((_judge(picture, faces) for picture, faces in rolls), Counter[str]())
    yield from _figures("100 renders", tally, at_least=100)
    picture, faces = rolls[1]
    yield Figure("grey: read a 640x480 render", median_ms(lambda: read([picture], count=len(faces))), "ms")
    yield Figure("grey: locate in it", median_ms(lambda: reader.locate(picture, method="grey")), "ms")

    folder = datasets() / "dice"
    tallies: dict[str, Counter[str]] = {}
    with (folder / "labels.csv").open(encoding="utf-8") as labels:
        for row in csv.DictReader(labels):
            source = row["file"].split("/")[0]
            picture = pictures.decode((folder / row["file"]).read_bytes())
            tally = tallies.setdefault(source if source in CONTROLLED_SOURCES else "other rigs", Counter())
            tally.update(_judge(picture, sorted(map(int, row["faces"].split()))))
    for source, tally in sorted(tallies.items()):
        yield from _figures(source, tally, at_least=95 if source in CONTROLLED_SOURCES else None)


def _judge(picture: Picture, faces: list[int]) -> Counter[str]:
    counted = read([picture], count=len(faces) or None)
    others = [read([picture], count=count) for count in (None, len(faces) - 1, len(faces) + 1) if count not in (-1, 0)]
    misled = any(reading.sure and reading.faces != faces for reading in (counted, *others))
    return Counter(rolls=1, right=counted.faces == faces, sure=counted.sure, misled=misled)


def _figures(name: str, tally: Counter[str], *, at_least: float | None) -> Iterator[Figure]:
    yield Figure(f"grey, {name}: rolls right", 100 * tally["right"] / tally["rolls"], "%", at_least=at_least)
    yield Figure(f"grey, {name}: sure", 100 * tally["sure"] / tally["rolls"], "%")
    yield Figure(f"grey, {name}: sure and wrong (count right, off by one or none)", tally["misled"], "rolls", at_most=0)
