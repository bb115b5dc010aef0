"""The default dice reader's accuracy on photographs and on 10,000 fresh renders. Takes about eight minutes.

Set TABLEWATCH_DICE_NETWORKS to try a folder that `python -m training.dice` leaves, in place of the shipped networks.
"""

import csv
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from benchmarks.figures import Figure, datasets
from engine import pictures
from engine.dice.network.inspection import inspect
from engine.dice.network.method import conclude
from engine.dice.network.sessions import SHIPPED, Networks
from engine.dice.render.scenes import Scene, random_scene
from engine.types import Picture
from training.dice.labelling import LEFT_OUT

SEEDS = range(1_000_000, 1_010_000)
"""Used neither for training nor to choose thresholds."""

Tally = Counter[str]


def run() -> Iterator[Figure]:
    networks = Networks(Path(os.environ.get("TABLEWATCH_DICE_NETWORKS", SHIPPED)))
    yield from photographs(networks)
    yield from renders(networks)


def photographs(networks: Networks) -> Iterator[Figure]:
    folder = datasets() / "dice"
    tallies: dict[str, Tally] = defaultdict(Counter)
    with (folder / "labels.csv").open(encoding="utf-8") as labels:
        for row in csv.DictReader(labels):
            picture = pictures.decode((folder / row["file"]).read_bytes())
            tallies[row["file"].split("/")[0]].update(_judge(networks, picture, sorted(map(int, row["faces"].split()))))
    for source, tally in sorted(tallies.items()):
        yield from _figures(source, tally)
    yield from _figures("the five sources to leave out", sum((tallies[name] for name in LEFT_OUT), Tally()), aims=True)


def renders(networks: Networks) -> Iterator[Figure]:
    tallies: dict[str, Tally] = defaultdict(Counter)
    for scene in map(random_scene, tqdm(SEEDS, disable=None, leave=False)):
        tallies[_kind(scene)].update(_judge(networks, scene.picture, scene.faces))
    for kind, tally in sorted(tallies.items()):
        yield from _figures(f"{kind} renders", tally)


def _kind(scene: Scene) -> str:
    fouls = ("stacked", "cocked", "cut_off", "covered")
    return next((foul.replace("_", " ") for foul in fouls if any(getattr(die, foul) for die in scene.dice)), "fair")


def _judge(networks: Networks, picture: Picture, faces: list[int]) -> Tally:
    found = inspect(networks, picture, None, None)
    counted, free = conclude(found, picture, len(faces) or None), conclude(found, picture, None)
    miscounted = [conclude(found, picture, count) for count in (len(faces) - 1, len(faces) + 1) if count > 0]
    return Counter(
        pictures=1,
        rolls=bool(faces),
        right=counted.faces == faces,
        free=free.faces == faces,
        sure=counted.sure and bool(faces),
        sure_free=free.sure and bool(faces),
        misled=counted.sure and counted.faces != faces,
        misled_miscounted=any(reading.sure for reading in miscounted),
        misled_free=free.sure and free.faces != faces,
    )


def _figures(name: str, tally: Tally, *, aims: bool = False) -> Iterator[Figure]:
    name = f"dice, {name} ({tally['pictures']})"
    yield Figure(f"{name}: right", 100 * tally["right"] / tally["pictures"], "%", at_least=98 if aims else None)
    yield Figure(
        f"{name}: right, no count", 100 * tally["free"] / tally["pictures"], "%", at_least=95 if aims else None
    )
    yield Figure(f"{name}: sure", 100 * tally["sure"] / tally["rolls"], "%", at_least=92 if aims else None)
    yield Figure(f"{name}: sure, no count", 100 * tally["sure_free"] / tally["rolls"], "%")
    for key, given in (
        ("misled", "count given"),
        ("misled_miscounted", "count off by one"),
        ("misled_free", "no count"),
    ):
        yield Figure(f"{name}: sure and wrong, {given}", tally[key], "rolls", at_most=0)
