"""A camera over a rendered dice table: `sim:dice?count=3&seed=1`."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qsl, urlsplit

from devices.cameras.camera import Pacer, Shot
from engine.dice.acting.dealer import Dealer
from engine.dice.acting.scripts import SCRIPTS, play
from engine.dice.acting.stage import Stage
from engine.dice.render import presets
from engine.dice.render.rig import Rig

RIGS: dict[str, Callable[[int], Rig]] = {
    "felt": presets.felt,
    "craps": presets.craps,
    "sicbo": presets.sic_bo,
    "paper": partial(presets.controlled, die_size=44),
}
USUAL_RIGS = {"throw": "felt", "craps": "craps", "shaker": "sicbo", "lid": "sicbo"}


@dataclass(frozen=True)
class Throw:
    source: str
    ended_at: float
    """When the first frame of its rest left the camera, on the monotonic clock."""
    faces: tuple[int, ...]
    cocked: bool


THROWS: deque[Throw] = deque(maxlen=4096)
"""The truth about this process's latest simulated throws, to measure against."""


class SimulatedDice:
    def __init__(self, source: str) -> None:
        self._source = source
        self._options = options = dict(parse_qsl(urlsplit(source).query, keep_blank_values=True))
        self._trigger = self._choice("trigger", list(SCRIPTS), "throw")
        self._rig = self._choice("rig", list(RIGS), USUAL_RIGS[self._trigger])
        most = 2 if self._trigger == "craps" else 6
        self._count = int(self._number("count", min(3, most), 1, most))
        self._seed = int(self._number("seed", 0, 0, 2**32))
        self._loaded = int(self._number("loaded", 0, 0, 6))
        self._cocked = self._number("cocked", 0, 0, 1)
        self._pause = self._number("pause", 2.5, 0.5, 3600)
        self._fps = self._number("fps", 30, 5, 60)
        if options:
            raise ValueError("Simulated dice take only trigger, rig, count, seed, loaded, cocked, pause and fps.")
        self._shots = self._film()

    def read(self) -> Shot:
        return next(self._shots)

    def close(self) -> None:
        self._shots = iter(())

    def _film(self) -> Iterator[Shot]:
        rig = RIGS[self._rig](self._seed)
        dealer = Dealer(rig, self._seed, count=self._count, fps=self._fps, loaded=self._loaded, cocked=self._cocked)
        stage, pacer = Stage(rig), Pacer(self._fps)
        for moment in play(SCRIPTS[self._trigger], dealer, self._pause):
            pixels = stage.draw(moment)
            pacer.wait()
            if moment.outcome:
                THROWS.append(Throw(self._source, time.monotonic(), moment.outcome.faces, moment.outcome.cocked))
            yield Shot(pixels)

    def _choice(self, name: str, choices: list[str], default: str) -> str:
        choice = self._options.pop(name, default)
        if choice not in choices:
            raise ValueError(f"For simulated dice, {name} must be one of: {', '.join(choices)}.")
        return choice

    def _number(self, name: str, default: float, least: float, most: float) -> float:
        text = self._options.pop(name, str(default))
        if not (text.replace(".", "", 1).isdecimal() and least <= float(text) <= most):
            raise ValueError(f"For simulated dice, {name} must be a number from {least} to {most}.")
        return float(text)
