"""A camera over a rendered tray of tokens: `sim:coins?seed=1`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from devices.cameras.camera import Pacer, Shot
from engine.coins.render import TOKENS, WASHER, Placed, Tray
from engine.types import Picture

FPS = 30
SLIDE_FRAMES = 8
TRAY = Tray(800, 600, 0.25)


class SimulatedCoins:
    def __init__(self, source: str) -> None:
        if not (options := re.fullmatch(r"sim:coins(?:\?seed=([0-9]{1,9}))?", source, re.IGNORECASE)):
            raise ValueError("Simulated coins take only a seed, as in sim:coins?seed=1.")
        self._frames, self._pacer = film(int(options[1] or 0)), Pacer(FPS)

    def read(self) -> Shot:
        frame = next(self._frames)
        self._pacer.wait()
        return Shot(frame)

    def close(self) -> None:
        pass


def film(seed: int) -> Iterator[Picture]:
    """For ever: a handful slides on, one more joins it, and the tray is swept."""
    rng = np.random.default_rng(seed)
    yield from _rest([], 4)
    while True:
        tokens = [TOKENS[pick] for pick in rng.integers(len(TOKENS), size=rng.integers(4, 9))]
        *handful, late = TRAY.scatter([*tokens, WASHER if rng.random() < 0.25 else TOKENS[0]], rng)
        yield from _slide([], handful, np.linspace(-1, 0, SLIDE_FRAMES))
        yield from _rest(handful, 4)
        yield from _slide(handful, [late], np.linspace(-1, 0, SLIDE_FRAMES))
        yield from _rest([*handful, late], 5)
        yield from _slide([], [*handful, late], np.linspace(0, 1, SLIDE_FRAMES))
        yield from _rest([], 2)


def _rest(lying: Sequence[Placed], seconds: float) -> list[Picture]:
    return [TRAY.draw(lying)] * round(seconds * FPS)


def _slide(lying: Sequence[Placed], moving: Sequence[Placed], offsets: np.ndarray) -> Iterator[Picture]:
    under = replace(TRAY, surface=TRAY.draw(lying))
    for offset in offsets:
        yield under.draw([replace(each, x=each.x + offset * abs(offset) * TRAY.width) for each in moving])
