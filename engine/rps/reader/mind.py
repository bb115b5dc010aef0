"""The default opponent's choice: the population model, its rivals, and a guard on what it may lose."""

import numpy as np

from engine.rps.minds import softmax
from engine.rps.reader.arrows import ARROWS, Arrows, chances, gains, leanings, unit
from engine.rps.reader.features import GUESSES, Features
from engine.rps.rules import PAYOFF, Codes, Floats

_RIVAL_DECAYS = np.array([[0.7], [0.93], [0.985], [1.0]], np.float32)
_KEENNESS = 2.5
"""How much more a guess is trusted for each standard deviation of success, as a power of e."""
_SCORE_DECAY = 0.99
_HEAD_START = 8.0
"""How many more rounds a rival must lately have won than the population model, to be followed instead."""
_SHARPNESS = 80.0
"""Moves whose expected gains are within about one part in this many are drawn between."""

ALLOWANCE = 10.0
"""What the robot may expect to lose to a new player, in rounds."""
INCOME = 0.01
"""What it may risk in addition each round, so that it notices when a player becomes readable."""
_MOST_SAVED = 30.0
_ALL_IN_FROM = 3.0


class Rivals:
    """Forecasts that owe nothing to the population, for players who are not like it: programs, and students of it.

    Each follows whichever guesses have done best over its own span of rounds, turned the way that would have won.
    """

    def __init__(self, games: int) -> None:
        self._hits = np.zeros((games, len(_RIVAL_DECAYS), GUESSES + 1), np.complex64)
        self._tries = np.zeros_like(_RIVAL_DECAYS)

    def forecasts(self, guesses: Arrows) -> Arrows:
        self._votes = unit(guesses)
        sizes = np.abs(self._hits)
        merit = sizes * (_KEENNESS / np.sqrt(self._tries + 1))
        trust = np.exp(merit - merit.max(axis=-1, keepdims=True))
        forecasts: Arrows = ((self._hits * trust) @ self._votes[..., None])[..., 0]
        return forecasts

    def see(self, human: Codes) -> None:
        self._hits *= _RIVAL_DECAYS
        self._hits += (ARROWS[human][:, None] * self._votes.conj())[:, None]
        self._tries = self._tries * _RIVAL_DECAYS**2 + 1


class Reader:
    def __init__(self, weights: Arrows, games: int) -> None:
        self._weights, self._games = weights, np.arange(games)
        self._features, self._rivals = Features(games), Rivals(games)
        self._scores = np.zeros((games, 1 + len(_RIVAL_DECAYS)), np.float32)
        self._savings = np.full(games, ALLOWANCE)
        self._plan()

    def odds(self) -> Floats:
        return self._odds

    def see(self, robot: Codes, human: Codes) -> None:
        payoffs = PAYOFF.T[human]
        self._scores = self._scores * _SCORE_DECAY + (self._plans @ payoffs[..., None])[..., 0]
        self._savings = np.minimum(self._savings + (self._odds * payoffs).sum(axis=1) + INCOME, _MOST_SAVED)
        self._rivals.see(human)
        self._features.see(robot, human)
        self._plan()

    def _plan(self) -> None:
        forecast = (self._features.arrows() @ self._weights)[:, None]
        rivals = self._rivals.forecasts(np.concatenate([self._features.guesses, forecast], axis=1))
        beliefs = np.concatenate([chances(forecast), leanings(unit(rivals))], axis=1)
        self._plans = softmax(_SHARPNESS * gains(beliefs))
        standing = self._scores.copy()
        standing[:, 0] += _HEAD_START
        plan = self._plans[self._games, standing.argmax(axis=1)]
        # A round can cost no more than its stake, and no more is staked than is saved: so savings never run out.
        stake = np.minimum(self._savings / _ALL_IN_FROM, 1)[:, None]
        self._odds: Floats = stake * plan + (1 - stake) / 3
