"""What the inspector is shown, and what it should answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

import numpy as np
import torch
from torch.nn import functional

from engine.dice.network.crop import footing
from engine.dice.network.finder import Candidate
from engine.dice.network.looks import Look, look_at
from engine.dice.network.sessions import Network
from engine.types import Picture
from training.dice.examples import Example, any_of
from training.dice.fitting import Losses
from training.dice.networks import Inspector
from training.dice.recolour import recoloured

BATCH = 96
_SHARES = {"flat": 0.5, "cocked": 0.15, "stacked": 0.35}


@dataclass(frozen=True)
class Sighting:
    picture: Picture
    look: Look
    kind: str


def sightings(reader: Network, examples: Sequence[Example]) -> dict[str, list[Sighting]]:
    """Each die as the reader places it, since that is all that the inspector is ever told."""
    found: dict[str, list[Sighting]] = {kind: [] for kind in _SHARES}
    for example in examples:
        rows = np.column_stack([example.dice["at"], example.dice["size"]]).tolist()
        places = [Candidate(x, y, size, 1) for x, y, size in rows]
        looks = look_at(reader, example.picture, places)
        for look, (cocked, stacked, _) in zip(looks, example.dice["fouls"], strict=True):
            kind = "stacked" if stacked else "cocked" if cocked else "flat"
            found[kind].append(Sighting(example.picture, look, kind))
    return found


def inspector_losses(inspector: Inspector, seen: dict[str, list[Sighting]], rng: np.random.Generator) -> Losses:
    batch = [any_of(seen[kind], rng) for kind in rng.choice(list(_SHARES), BATCH, p=list(_SHARES.values()))]
    odds = inspector(torch.from_numpy(np.stack([_view(each, rng) for each in batch])))
    truth = torch.tensor([(each.kind == "cocked", each.kind == "stacked") for each in batch]).float()
    cocked, stacked = functional.binary_cross_entropy_with_logits(odds, truth, reduction="none").mean(0)
    return {"cocked": 0.5 * cocked, "stacked": stacked}


def _view(sighting: Sighting, rng: np.random.Generator) -> Picture:
    look = sighting.look
    dx, dy, growth, right, down = rng.normal(0, 0.045, 5).tolist()
    place = look.x + dx * look.size, look.y + dy * look.size, look.size * exp(growth)
    view = recoloured(footing(sighting.picture, *place, (look.rise[0] + right, look.rise[1] + down)), rng)
    return view[:, ::-1] if rng.random() < 0.5 else view
