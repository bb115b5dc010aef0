"""The opponent, as a kiosk uses it.

Before a round, `choose` gives the robot's move from the player's `history_of`. The round closes with `result_of` as
its result and the choice's model as its model. The station's kind calls `round_played` from its `settled`.
"""

import secrets
import threading
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from django.core.cache import cache

from engine.rps import baselines, levels, strategies
from engine.rps.levels import Level
from engine.rps.minds import Mind, Strategy, sample
from engine.rps.rules import MOVES, Floats, Game, Move, outcome
from engine.rps.strategies import STRATEGIES, StrategyName
from webapp.learning.jobs import job_ask
from webapp.learning.versions import Loaded, active_model
from webapp.opponent.apps import MIXTURE, READER, UPDATE
from webapp.opponent.counting import move_counts, recent_lead, recount
from webapp.rounds.models import Round
from webapp.stations.kinds import Result

StrategySetting = StrategyName | Literal["compare"]
"""What a station is set to. `compare` gives each visitor one of the strategies at random."""

RECALLED_ROUNDS = 1000
"""A returning player's model is rebuilt from between this many of their rounds and twice as many."""
MINDS_KEPT = 32
FREQUENCIES_LAST_S = 60

_minds: dict[tuple[str, bytes], Mind] = {}
_minds_lock = threading.Lock()
_unpredictable = secrets.SystemRandom()


@dataclass(frozen=True)
class Choice:
    move: Move
    model: str
    """For `Reading.model`."""


def assign(setting: StrategySetting, level: Level) -> tuple[StrategyName, Level]:
    """A new visitor's opponent. Compared strategies play at full strength, or they would all come out even."""
    return (secrets.choice(STRATEGIES), "full") if setting == "compare" else (setting, level)


def choose(strategy: StrategyName, history: Game, level: Level = "full", lead: int = 0) -> Choice:
    """The robot's next move. `lead`, its wins less the player's in the present game, matters to the level `match`."""
    current = current_model(strategy)
    recalled = history[max(len(history) // RECALLED_ROUNDS - 1, 0) * RECALLED_ROUNDS :]
    effort = levels.effort(level, history, lead)
    if strategy == "default" and effort > 0:
        effort *= levels.nerve(recent_lead(strategy, level))
    odds = levels.eased(_odds_after(current, recalled), effort)
    return Choice(MOVES[int(sample(odds, _unpredictable.random()))], current.name)


def result_of(
    robot: Move, human: Move | None, *, strategy: StrategyName, level: Level, player: str, match: str
) -> Result:
    """A round's result. With no `human` move (an unclear throw, a visitor who left) the round counts for nothing."""
    return {
        "robot": robot,
        "human": human,
        "outcome": outcome(robot, human) if human else None,
        "strategy": strategy,
        "level": level,
        "player": player,
        "match": match,
        "sure": True,
        "reason": None,
    }


def round_played(round: Round) -> None:
    """Count a round that was scored, corrected or voided, in that same transaction, and queue the learning."""
    if recount(round):
        job_ask(UPDATE)


def current_model(strategy: StrategyName) -> Loaded[Strategy]:
    """The venue's own model, or else the shipped one."""
    own = None
    if strategy == "default":
        own = active_model(READER, strategies.reader_from)
    elif strategy == "gmm":
        own = active_model(MIXTURE, strategies.gmm_from)
    elif strategy == "frequency":
        counts = np.asarray(cache.get_or_set("opponent:moves", move_counts, FREQUENCIES_LAST_S)) + 1
        own = Loaded(f"frequency:{':'.join(map(str, counts))}", partial(baselines.by_frequency, counts))
    return own or Loaded(strategies.shipped_version(strategy), strategies.shipped(strategy))


def _odds_after(current: Loaded[Strategy], history: Game) -> Floats:
    """A mind depends on nothing but the rounds, so one kept from the round before has only the last to catch up on."""
    with _minds_lock:
        kept = (seen for seen in (len(history), len(history) - 1) if (current.name, history[:seen].tobytes()) in _minds)
        seen = next(kept, 0)
        mind = _minds.pop((current.name, history[:seen].tobytes()), None) or current.model(1)
    for robot, human in history[seen:, :, None].astype(np.intp):
        mind.see(robot, human)
    odds: Floats = mind.odds()[0]
    with _minds_lock:
        _minds[current.name, history.tobytes()] = mind
        if len(_minds) > MINDS_KEPT:
            del _minds[next(iter(_minds))]
    return odds
