"""Trains the dice networks in four stages, on one core. A stage that the work folder already holds is not redone."""

import argparse
import os
import pickle
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from engine.dice.network.sessions import FINDER, READER, SHIPPED, Network, Networks
from training.dice import photographs
from training.dice.examples import Example, rendered
from training.dice.finding import finder_losses
from training.dice.fitting import fit
from training.dice.labelling import LEFT_OUT, labelled
from training.dice.networks import Finder, Reader, export
from training.dice.reading import decoys, only_stacked, reader_losses

RENDERS = 18_000
_WEIGHTS = "weights.pt"


@dataclass(frozen=True)
class Stage:
    name: str
    finder_steps: int
    reader_steps: int
    rate: float
    views: int = 0
    """Of real photographs, which the stage before labels."""
    without: Sequence[str] = ()
    hard: bool = False
    """Dwell on stacks, which are rare, and on what the reader wrongly takes for dice."""


STAGES = (
    Stage("draft", 1000, 1500, 0.009),
    Stage("long", 9000, 18_000, 0.005, views=4000, without=LEFT_OUT),
    Stage("measured", 0, 4000, 0.002, views=4000, without=LEFT_OUT, hard=True),
    Stage("shipped", 0, 1500, 0.0005, views=5000, hard=True),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.dice", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the renders (3.5 GB) and each stage's networks")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if "TABLEWATCH_DATASETS" not in os.environ:
        parser.error("set TABLEWATCH_DATASETS to the folder of labelled pictures")
    datasets, work = Path(os.environ["TABLEWATCH_DATASETS"]), arguments.work / f"seed-{arguments.seed}"
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)

    renders = _renders(work / "renders.pickle", datasets, arguments.seed)
    before: Path | None = None
    for number, stage in enumerate(STAGES):
        folder, rng = work / stage.name, np.random.default_rng([arguments.seed, number])
        if not (folder / _WEIGHTS).exists():
            real = labelled(Networks(before), datasets, without=stage.without) if before else []
            print(f"{stage.name}: {len(renders)} renders and {len(real)} photographs", flush=True)
            _train(stage, photographs.views(real, stage.views, rng) + renders if real else renders, before, folder, rng)
        before = folder
    for name in (FINDER, READER):
        shutil.copyfile(folder / name, SHIPPED / name)


def _renders(path: Path, datasets: Path, seed: int) -> list[Example]:
    if path.exists():
        with path.open("rb") as file:
            return list(pickle.load(file))
    renders = rendered(range(seed * RENDERS, (seed + 1) * RENDERS), photographs.backdrops(datasets))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".part").open("wb") as file:
        pickle.dump(renders, file, pickle.HIGHEST_PROTOCOL)
    path.with_suffix(".part").rename(path)
    return renders


def _train(stage: Stage, examples: list[Example], before: Path | None, folder: Path, rng: np.random.Generator) -> None:
    folder.mkdir(exist_ok=True)
    finder, reader = Finder(), Reader()
    both = torch.nn.ModuleList([finder, reader])
    if before:
        both.load_state_dict(torch.load(before / _WEIGHTS))
    fit(finder, lambda: finder_losses(finder, examples, rng), stage.finder_steps, stage.rate)
    export(finder, folder / FINDER)
    finding = Network((folder / FINDER).read_bytes())
    judge = Networks(before).reader if before and stage.hard else None
    mistakes = decoys(finding, judge, examples if before else examples[:5000])
    stacks = [only_stacked(each) for each in examples if stage.hard and each.dice["fouls"][:, 1].any()]
    fit(reader, lambda: reader_losses(reader, examples, mistakes, stacks, rng), stage.reader_steps, stage.rate)
    export(reader, folder / READER)
    torch.save(both.state_dict(), folder / _WEIGHTS)


if __name__ == "__main__":
    main()
