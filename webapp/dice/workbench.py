"""The dice paper on the workbench."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from engine.dice.grey import mugca
from engine.dice.grey.method import LONGEST_SIDE
from engine.dice.grey.stages import stages
from engine.dice.render import layout, presets
from engine.stages import Walkthrough
from engine.types import Picture
from webapp.dice.options import MOST_DICE, DiceOptions
from webapp.rounds.models import Origin, Round
from webapp.workbench.benches import Bench, Choice, Slider


@lru_cache(maxsize=1)
def _sample(seed: int) -> Picture:
    """By turns scattered, abreast, and low in contrast."""
    rng = np.random.default_rng(seed)
    rig = presets.controlled(seed, die_size=56, contrast=0.35 if seed % 3 == 2 else 1)
    faces = rng.integers(1, 7, 4).tolist()
    poses = layout.abreast(rig, faces, rng, rows=2) if seed % 3 == 1 else layout.scattered(rig, faces, rng, gap=1)
    return rig.draw(poses, noise=rng)


def _run(picture: Picture, values: dict[str, Any], round: Round | None) -> Walkthrough:
    options = DiceOptions(**round.options) if round else None
    count = values.pop("count") or (options.dice if options else None)
    region = options.region if options and round and round.origin != Origin.UPLOAD else None
    walk = stages(picture, count=count, region=region, **values)
    return replace(walk, chosen={**walk.chosen, "count": count or len(walk.result["faces"])})


bench = Bench(
    kind="dice",
    label="Dice",
    about="The dice paper's method, stage by stage: from a threshold to grey relational clustering (MUGCA).",
    result_template="dice/result.html",
    controls=(
        Slider("threshold", "Threshold", 0, 255),
        Slider("kernel", "Kernel", 1, 15),
        Slider("count", "Dice (EN)", 1, MOST_DICE),
        Slider("omega", "Initial ω", 0.05, 0.95, mugca.OMEGA_STEP, mugca.OMEGA),
        Slider("xi", "Initial ξ", 0.1, mugca.MAX_XI, mugca.XI_STEP, mugca.XI),
        Choice("dark", "Polarity", {"Automatic": None, "Light dice": False, "Dark dice": True}),
        Choice("least_pi", "Stop at", {"First match": False, "Least PI": True}),
        Choice("close_up", "Show", {"The dice": True, "Whole picture": False}),
    ),
    longest_side=LONGEST_SIDE,
    sample=_sample,
    run=_run,
)
