"""The coin paper on the workbench."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.coins import likeness
from engine.coins.types import US_COINS
from engine.coins.vq.codebook import Codebook
from engine.coins.vq.edges import TEMPLATES, USUAL, WORKING_SIDE, Parameters
from engine.coins.vq.stages import stages
from engine.stages import Walkthrough
from engine.types import Picture
from webapp.coins.teaching import DOLLAR
from webapp.rounds.models import Round
from webapp.workbench.benches import Bench, Choice, Slider


def _sample(seed: int) -> Picture:
    return likeness.upright_tail(US_COINS[seed % len(US_COINS)].name, np.random.default_rng(seed))


def _run(picture: Picture, values: dict[str, Any], round: Round | None) -> Walkthrough:
    parameters = Parameters(**values)
    walk = stages(picture, Codebook.shipped(parameters.template), parameters)
    return replace(walk, result={**walk.result, "currency": DOLLAR})


bench = Bench(
    kind="coins",
    label="Coins",
    about="The coin paper's method, stage by stage: one upright coin, tails up, named by where its edges fall.",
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
