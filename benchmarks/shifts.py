"""Whole rendered shifts, and real clips, through the watcher: a roll makes one round, and nothing else makes any."""

import csv
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from benchmarks.figures import Figure, datasets
from engine.dice.acting.dealer import Dealer
from engine.dice.acting.scripts import SCRIPTS, play
from engine.dice.acting.stage import Outcome, Stage
from engine.dice.acting.webcam import Webcam
from engine.dice.reader import DEFAULT_METHOD, read
from engine.dice.render import presets
from engine.dice.render.rig import Rig
from engine.dice.render.sensor import add_noise
from engine.dice.watcher import DiceWatcher
from engine.types import Landing

SEED = 9201
"""Kept for measuring: work on the watcher with others."""
PAUSE_S = 0.8
ON_TIME_S = 4.0
WEBCAM_FPS = 12
RIGS = {"craps": presets.craps, "shaker": presets.sic_bo, "lid": presets.sic_bo, "throw": presets.felt}


@dataclass
class Tally:
    """Faults are listed by their time in the shift, to find them again."""

    rolls: int = 0
    missed: list[float] = field(default_factory=list)
    false: list[float] = field(default_factory=list)
    doubted: list[float] = field(default_factory=list)
    wrong: list[float] = field(default_factory=list)
    trouble: list[float] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)


def shift(trigger: str, rig: Rig, seed: int, rolls: int, *, method: str = DEFAULT_METHOD, poor: bool = False) -> Tally:
    count, fps = 2 if trigger == "craps" else 3, WEBCAM_FPS if poor else 30
    watcher = DiceWatcher(count=count, method=method, trigger=trigger)
    stage, webcam, rng, tally = Stage(rig), Webcam(seed), np.random.default_rng(seed), Tally()
    due: tuple[float, Outcome] | None = None
    for index, moment in enumerate(play(SCRIPTS[trigger], Dealer(rig, seed, count=count, fps=fps), PAUSE_S, rolls)):
        at = index / fps
        if due and (moment.outcome or at - due[0] > ON_TIME_S):
            tally.missed.append(due[0])
            due = None
        if moment.outcome:
            tally.rolls, due = tally.rolls + 1, (at, moment.outcome)
        frame = webcam.film(stage.draw(moment), at) if poor else add_noise(stage.draw(moment), rig.grain, rng)
        started = time.process_time()
        landing = watcher.see(frame, at)
        tally.costs.append(time.process_time() - started)
        if watcher.trouble:
            tally.trouble.append(at)
        if landing and due:
            _score(tally, landing, due, at, method)
            due = None
        elif landing:
            tally.false.append(at)
    if due:
        tally.missed.append(due[0])
    return tally


def _score(tally: Tally, landing: Landing, due: tuple[float, Outcome], at: float, method: str) -> None:
    ended_at, outcome = due
    reading = read(landing.frames, method=method, count=len(outcome.faces))
    tally.delays.append(at - ended_at)
    if landing.doubt:
        tally.doubted.append(at)
    elif reading.sure and tuple(reading.faces) != outcome.faces:
        tally.wrong.append(at)


def clip_rolls(path: str, *, every: int = 1, count: int | None = None) -> list[list[int]]:
    """The faces of each round that a clip makes, from one frame in `every`."""
    capture, watcher = cv2.VideoCapture(path), DiceWatcher(count=count, method=DEFAULT_METHOD)
    fps, index, rolls = capture.get(cv2.CAP_PROP_FPS), 0, []
    while (frame := capture.read()[1]) is not None:
        if index % every == 0 and (landing := watcher.see(np.asarray(frame, np.uint8), index / fps)):
            rolls.append(read(landing.frames, count=count).faces)
        index += 1
    return rolls


def _clips() -> Iterator[Figure]:
    folder = datasets() / "dice" / "clips"
    rows = list(csv.DictReader((folder / "clips.csv").read_text().splitlines()))
    for every in (1, 2, 3):
        right = sum(
            clip_rolls(str(folder / row["file"]), every=every) == [[int(face) for face in row["rolls"].split()]]
            for row in rows
        )
        name = f"Real clips with exactly one roll, the right one, at {30 // every} frames a second"
        yield Figure(name, right, f"of {len(rows)}", at_least=len(rows) if every == 1 else None)


def run() -> Iterator[Figure]:
    cv2.setNumThreads(1)
    yield from _clips()
    for poor in (False, True):
        for trigger, rig in RIGS.items():
            rolls = 200 if trigger in ("craps", "shaker") and not poor else 50
            tally = shift(trigger, rig(SEED), SEED + poor, rolls, poor=poor)
            name = f"{rolls} rolls, {trigger} trigger{', poor webcam' if poor else ''}"
            yield Figure(f"{name}: missed", len(tally.missed), "rounds", at_most=0)
            yield Figure(f"{name}: false", len(tally.false), "rounds", at_most=0)
            yield Figure(f"{name}: sure and wrong", len(tally.wrong), "rounds", at_most=0)
            yield Figure(f"{name}: doubted by the watcher", len(tally.doubted), "rounds")
            yield Figure(f"{name}: camera falsely in trouble", len(tally.trouble), "frames", at_most=0)
            yield Figure(f"{name}: rest to landing, median", 1000 * statistics.median(tally.delays), "ms")
            yield Figure(f"{name}: watching a frame, median", 1000 * statistics.median(tally.costs), "ms", at_most=1)
