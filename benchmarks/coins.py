"""The default coin reader's speed beside the usual recipe's, and a live tray."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.commands import MANAGE
from benchmarks.figures import Figure, datasets, median_ms
from benchmarks.support.coins import usual_recipe
from devices.cameras.simulated_coins import FPS, film
from engine import pictures
from engine.coins import likeness, reader
from engine.coins.watcher import TrayWatcher
from training.coins.photographs import Photograph, photographs

_LIVE_S = 32
"""Two batches of the simulated tray."""
_LIVE_SIZE = (1280, 960)


def run() -> Iterator[Figure]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            yield from _side_by_side(
                [each for each in photographs(datasets() / "coins") if 10 <= len(each.names) <= 14]
            )
            crowded, _ = likeness.tray(np.random.default_rng(0), 60, *_LIVE_SIZE)
            yield Figure("coins: read 60 drawn coins, 1280 px", median_ms(partial(reader.read, [crowded]), 5), "ms")
            yield from _live()
    finally:
        cv2.setNumThreads(threads)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "tray.jpg").write_bytes(
            pictures.encode_jpeg(likeness.tray(np.random.default_rng(0))[0])
        )
        command = partial(
            subprocess.run, [sys.executable, MANAGE, "read", "coins", file], check=True, capture_output=True
        )
        yield Figure("read coins: one picture, from the shell", median_ms(command, 5), "ms", at_most=1000)


def _side_by_side(scenes: Sequence[Photograph]) -> Iterator[Figure]:
    times = [
        (
            median_ms(partial(reader.read, [picture]), 3),
            median_ms(partial(usual_recipe, picture, truth[:, 2].mean()), 3),
        )
        for picture, truth in (scene.open() for scene in scenes)
        if max(picture.shape) == 1280
    ]
    ours, usual = zip(*times, strict=True)
    name = f"coins: read 10 to 14 coins, 1280 px ({len(times)} photographs)"
    yield Figure(f"{name}, median", statistics.median(ours), "ms", at_most=60)
    yield Figure(f"{name}, slowest", max(ours), "ms")
    yield Figure("coins: Hough circles + size ratios on the same, told the size", statistics.median(usual), "ms")


def _live() -> Iterator[Figure]:
    """The watcher sees every frame and the reader every landing, on one core. Drawing the frames is not timed."""
    watcher, rng = TrayWatcher(), np.random.default_rng(0)
    grains = rng.integers(0, 5, (7, *_LIVE_SIZE[::-1], 3), np.uint8)
    watching, reading = [], []
    for number, drawn in enumerate(islice(film(0), _LIVE_S * FPS)):
        frame = np.asarray(cv2.add(cv2.resize(drawn, _LIVE_SIZE), grains[number % len(grains)]), np.uint8)
        start = time.perf_counter()
        landing = watcher.see(frame, number / FPS)
        watching.append(time.perf_counter() - start)
        if landing:
            start = time.perf_counter()
            reader.read(landing.frames)
            reading.append(time.perf_counter() - start)
    name = f"coins, simulated live tray at 1280x960 ({len(reading)} rounds)"
    yield Figure(f"{name}: watched and read", len(watching) / sum(watching + reading), "frames/s", at_least=FPS)
    yield Figure(f"{name}: slowest frame", 1000 * max(watching), "ms")
