"""Trains the dice networks in stages, on one core. A stage that the work folder already holds is not redone."""

import argparse
import os
import pickle
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator

from engine.dice.network.sessions import FILES, FINDER, INSPECTOR, READER, SHIPPED, Networks
from training.dice import photographs
from training.dice.examples import Example, huddles, rendered
from training.dice.finding import finder_losses
from training.dice.fitting import fit
from training.dice.hard_cases import HardCases
from training.dice.inspecting import inspector_losses, sightings
from training.dice.labelling import LEFT_OUT, labelled
from training.dice.networks import Finder, Inspector, Reader, export
from training.dice.reading import reader_losses

RENDERS = 18_000
HUDDLES = range(1_000_000, 1_036_000)
_WEIGHTS = "weights.pt"


@dataclass(frozen=True)
class Stage:
    name: str
    finder_steps: int
    reader_steps: int
    inspector_steps: int
    rate: float
    views: int = 0
    """Of real photographs, which the stage before labels."""
    hard: bool = False
    """Dwell on stacks, which are rare, and on what the reader wrongly takes for dice."""


STAGES = (
    Stage("draft", 1000, 1500, 0, 0.009),
    Stage("long", 9000, 18_000, 0, 0.005, views=4000),
    Stage("hard", 0, 4000, 0, 0.002, views=4000, hard=True),
    Stage("footing", 0, 0, 16_000, 0.005, views=6000),
    Stage("shipped", 0, 0, 44_000, 0.004, views=6000),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.dice", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the renders (7 GB) and each stage's networks")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if "TABLEWATCH_DATASETS" not in os.environ:
        parser.error("set TABLEWATCH_DATASETS to the folder of labelled pictures")
    datasets, work = Path(os.environ["TABLEWATCH_DATASETS"]), arguments.work / f"seed-{arguments.seed}"
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)

    seeds = range(arguments.seed * RENDERS, (arguments.seed + 1) * RENDERS)
    renders = _kept(work / "renders.pickle", lambda: rendered(seeds, photographs.backdrops(datasets)))
    small = _kept(work / "huddles.pickle", lambda: huddles(HUDDLES))
    before: Path | None = None
    for number, stage in enumerate(STAGES):
        folder, rng = work / stage.name, np.random.default_rng([arguments.seed, number])
        if not (folder / _WEIGHTS).exists():
            real = labelled(Networks(before), datasets, without=LEFT_OUT) if before else []
            print(f"{stage.name}: {len(renders)} renders and {len(real)} photographs", flush=True)
            scenes = photographs.views(real, stage.views, rng) + renders if real else renders
            _train(stage, scenes, small, before, folder, rng)
        before = folder
    for name in FILES:
        shutil.copyfile(folder / name, SHIPPED / name)


def _kept(path: Path, render: Callable[[], list[Example]]) -> list[Example]:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_suffix(".part").open("wb") as part:
            pickle.dump(render(), part, pickle.HIGHEST_PROTOCOL)
        path.with_suffix(".part").rename(path)
    with path.open("rb") as file:
        return list(pickle.load(file))


def _train(
    stage: Stage, scenes: list[Example], small: list[Example], before: Path | None, folder: Path, rng: Generator
) -> None:
    folder.mkdir(exist_ok=True)
    finder, reader, inspector = Finder(), Reader(), Inspector()
    together = torch.nn.ModuleList([finder, reader, inspector])
    if before:
        together.load_state_dict(torch.load(before / _WEIGHTS))
    fit(finder, lambda: finder_losses(finder, scenes, rng), stage.finder_steps, stage.rate)
    finding = export(finder, folder / FINDER)
    if stage.reader_steps:
        judge = Networks(before).reader if before and stage.hard else None
        hard = HardCases(finding, judge, scenes if before else scenes[:5000])
        fit(reader, lambda: reader_losses(reader, scenes, hard, rng), stage.reader_steps, stage.rate)
    reading = export(reader, folder / READER)
    if stage.inspector_steps:
        seen = sightings(reading, scenes + small)
        fit(inspector, lambda: inspector_losses(inspector, seen, rng), stage.inspector_steps, stage.rate)
    export(inspector, folder / INSPECTOR)
    torch.save(together.state_dict(), folder / _WEIGHTS)


if __name__ == "__main__":
    main()
