"""Fitting the population model: a logistic regression with complex weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.rps.minds import follow
from engine.rps.reader.arrows import ARROWS, Arrows, chances, leanings
from engine.rps.reader.features import Features
from engine.rps.rules import Floats, Game

_STEPS = 10
_PULL = 300.0
"""The ridge penalty: about how many rounds it takes to move a weight from where it starts."""
_CHUNK = 8192


@dataclass(frozen=True)
class Examples:
    """Every round of some games: what was known before it, and what the human then played."""

    features: Arrows
    played: Arrows
    importance: Floats

    @classmethod
    def of(cls, games: Sequence[Game]) -> "Examples":
        rounds = np.concatenate([np.arange(len(game), dtype=np.float32) for game in games])
        features = np.concatenate(follow(games, Features, Features.arrows))
        # Most visitors stay for a few rounds, so the first ones count up to three times.
        return cls(features, ARROWS[np.concatenate(games)[:, 1]], 1 + 2 / (1 + rounds / 8))


def fit(examples: Examples, start: Arrows | None = None) -> Arrows:
    """The likeliest weights near `start`, or near zero."""
    features, importance = examples.features, examples.importance
    centre = np.zeros(features.shape[1], np.complex64) if start is None else start
    # The curvature at even odds, which is its mean over all directions at most, serves for every step.
    curvature = _PULL * np.eye(len(centre), dtype=np.complex128)
    for first in range(0, len(features), _CHUNK):
        chunk = features[first : first + _CHUNK]
        curvature += 0.5 * (chunk.conj().T * importance[first : first + _CHUNK]) @ chunk
    weights = centre
    for _ in range(_STEPS):
        errors = importance * (examples.played - chances(features @ weights) @ ARROWS)
        slope = (errors.conj() @ features).conj() - _PULL * (weights - centre)
        weights = (weights + np.linalg.solve(curvature, slope)).astype(np.complex64)
    return weights


def likelihood(examples: Examples, weights: Arrows) -> float:
    """The mean log chance that the model gave to the moves played."""
    played = leanings(examples.played).argmax(axis=1, keepdims=True)
    return float(np.log(np.take_along_axis(chances(examples.features @ weights), played, axis=1)).mean())
