"""Whole rendered shifts through the watcher: every roll must make one round, and nothing else may make any."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from benchmarks.figures import Figure
from engine.dice.acting.dealer import Dealer
from engine.dice.acting.scripts import SCRIPTS, play
from engine.dice.acting.stage import Outcome, Stage
from engine.dice.reader import read
from engine.dice.render import presets
from engine.dice.render.rig import Rig
from engine.dice.render.sensor import add_noise
from engine.dice.watcher import DiceWatcher

ON_TIME_S = 4.0


@dataclass
class Tally:
    rolls: int = 0
    missed: list[float] = field(default_factory=list)
    false: list[tuple[float, str | None]] = field(default_factory=list)
    doubted: list[tuple[float, str]] = field(default_factory=list)
    unsure: int = 0
    wrong: int = 0
    delays: list[float] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)


def shift(trigger: str, rig: Rig, seed: int, rounds: int, *, method: str, fps: float = 30, noise: float = 2) -> Tally:
    count = 2 if trigger == "craps" else 3
    watcher = DiceWatcher(count=count, method=method, trigger=trigger)
    stage, rng, tally = Stage(rig), np.random.default_rng(seed), Tally()
    due: tuple[float, Outcome] | None = None
    for index, moment in enumerate(play(SCRIPTS[trigger], Dealer(rig, seed, count=count, fps=fps), 0.8, rounds)):
        at = index / fps
        if due and (moment.outcome or at - due[0] > ON_TIME_S):
            tally.missed.append(due[0])
            due = None
        if moment.outcome:
            tally.rolls, due = tally.rolls + 1, (at, moment.outcome)
        frame = add_noise(stage.draw(moment), noise, rng)
        started = time.process_time()
        landing = watcher.see(frame, at)
        tally.costs.append(time.process_time() - started)
        if landing and not due:
            tally.false.append((at, landing.doubt))
        elif landing and due:
            reading = read(landing.frames, method=method, count=count, region=None, die_size=None)
            tally.delays.append(at - due[0])
            tally.doubted += [(at, landing.doubt)] if landing.doubt else []
            tally.unsure += not reading.sure
            tally.wrong += reading.sure and tuple(reading.faces) != due[1].faces
            due = None
    tally.missed += [due[0]] if due else []
    return tally


def run() -> Iterator[Figure]:
    for trigger, rig in (("craps", presets.craps), ("shaker", presets.sic_bo)):
        tally = shift(trigger, rig(1), 1, 200, method="grey")
        yield Figure(f"{trigger}: missed rounds", len(tally.missed), "rounds", at_most=0)
        yield Figure(f"{trigger}: false rounds", len(tally.false), "rounds", at_most=0)
