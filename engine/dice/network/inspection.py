"""A last, wider look at each die, for what it stands on. A stack reaches beyond the reader's close-up."""

from dataclasses import replace

import numpy as np

from engine.dice.network.crop import footing
from engine.dice.network.sessions import Networks
from engine.dice.network.survey import Survey, survey
from engine.types import Picture, Region


def inspect(networks: Networks, picture: Picture, region: Region | None, die_size: float | None) -> Survey:
    """A survey whose dice have the inspector's opinion of whether they are cocked or stacked."""
    found = survey(networks, picture, region, die_size)
    if not found.dice:
        return found
    (odds,) = networks.inspector(np.stack([footing(picture, die.x, die.y, die.size, die.rise) for die in found.dice]))
    chances = (0.5 + 0.5 * np.tanh(odds / 2)).tolist()
    dice = [
        replace(die, cocked=max(die.cocked, cocked), stacked=stacked)
        for die, (cocked, stacked) in zip(found.dice, chances, strict=True)
    ]
    return replace(found, dice=dice)
