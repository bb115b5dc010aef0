"""The coin paper on the workbench."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from engine.coins import likeness
from engine.coins.types import US_COINS
from engine.coins.vq import method
from engine.coins.vq.codebook import Codebook
from engine.coins.vq.edges import TEMPLATES, USUAL, WORKING_SIDE, Parameters
from engine.coins.vq.stages import stages
from engine.stages import Walkthrough
from engine.types import Picture
from webapp.rounds.models import Round
from webapp.workbench.benches import Bench, Choice, Slider

_TRAINING_SEEDS = range(10_000, 10_020)


def _name(seed: int) -> str:
    return US_COINS[seed % len(US_COINS)].name


def _sample(seed: int) -> Picture:
    return likeness.upright_tail(_name(seed), np.random.default_rng(seed))


@cache
def _drawn_codebook(template: int) -> Codebook:
    return method.train(((_name(seed), _sample(seed)) for seed in _TRAINING_SEEDS), Parameters(template=template))


def _run(picture: Picture, values: dict[str, Any], round: Round | None) -> Walkthrough:
    parameters = Parameters(**values)
    # As in the paper, training and testing pictures must be of a kind.
    drawn = bool((picture[0] == likeness.RED).all())
    walk = stages(picture, (_drawn_codebook if drawn else Codebook.shipped)(parameters.template), parameters)
    return replace(walk, figures={**walk.figures, "Trained on": "renders" if drawn else "photographs"})


bench = Bench(
    kind="coins",
    label="Coins",
    about="The coin paper's method, stage by stage: one upright coin, tails up, named by where its edges fall.",
    result_template="coins/guess.html",
    controls=(
        Slider("tolerance", "Background range", 1, 100, default=USUAL.tolerance),
        Slider("gap", "Gap that ends the coin", 0.01, 0.2, 0.01, USUAL.gap),
        Choice("template", "Template", {f"Turned {45 * n}°" if n else "The paper's": n for n in range(len(TEMPLATES))}),
        Slider("edge_share", "Share marked as edge", 0.01, 0.5, 0.01, USUAL.edge_share),
    ),
    longest_side=WORKING_SIDE,
    sample=_sample,
    run=_run,
)
