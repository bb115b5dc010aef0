"""Moves as arrows: rock, paper and scissors are the three cube roots of one.

A belief about a move is then one complex number. It points at the likely move, and is longer the surer it is.
"One move on from that" is a multiplication, so one complex weight holds every way of second-guessing a forecast.
"""

import numpy as np
from numpy.typing import NDArray

from engine.rps.minds import softmax
from engine.rps.rules import PAYOFF, Floats

Arrows = NDArray[np.complexfloating]

ARROWS = np.exp(2j * np.pi * np.arange(3) / 3).astype(np.complex64)
_TINY = 1e-4


def unit(arrows: Arrows) -> Arrows:
    """Only the direction. An arrow of no length stays so."""
    return arrows * (1 / (np.abs(arrows) + _TINY))


def leanings(arrows: Arrows) -> Floats:
    """How far each arrow points at each move, along a new last axis."""
    return (arrows[..., None] * ARROWS.conj()).real


def chances(arrows: Arrows) -> Floats:
    """The human's chance of each move, taking the leanings as log-odds."""
    return softmax(leanings(arrows))


def gains(beliefs: Floats) -> Floats:
    """What the robot expects from each of its moves, given weights on the human's."""
    return beliefs @ PAYOFF.T.astype(beliefs.dtype)
