"""What a 640 x 480 frame costs a kiosk on one core, and how soon a throw is known."""

import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.figures import Figure, datasets, median_ms
from engine import pictures
from engine.hands.drawn import depth as drawing
from engine.hands.reader import HandReader
from engine.hands.shapes import Shape
from engine.hands.tracker import Tracker
from engine.hands.types import Depth
from engine.rps.rules import MOVES
from engine.types import Picture
from webapp.home import weights_folder

FRAME_MS = 15
FRAMES = 60

Frame = tuple[Picture, Depth | None]


def run() -> Iterator[Figure]:
    cv2.setNumThreads(1)
    reader = HandReader(weights_folder())
    photographs = {move: min((datasets() / "hands" / "oyyarko").glob(f"{move}-*")) for move in MOVES}
    held: list[Frame] = [(framed(photographs["paper"], 8 * math.sin(n / 3)), None) for n in range(FRAMES)]
    room: list[Frame] = [(framed(min((datasets() / "hands" / "naman").glob("none-empty-*"))), None)]
    stages: list[tuple[str, Callable[[Tracker], None], list[Frame]]] = [
        ("nobody there", Tracker.await_wave, room),
        ("a hand in view, waiting for a wave", Tracker.await_wave, held),
        ("choosing the games, no body in view", Tracker.await_choice, held),
        ("following the player", Tracker.follow, held),
        ("in the dark, no hand out", Tracker.await_wave, [_dark("nothing")]),
        ("in the dark, following the player", Tracker.follow, [_dark("paper")]),
    ]
    for name, begin, frames in stages:
        yield Figure(f"hands: mean frame, {name}", _mean_ms(reader, begin, frames), "ms", at_most=FRAME_MS)
    for fps in (30, 15):
        slowest = max(_throw_ms(reader, framed(file), fps) for file in photographs.values())
        yield Figure(f"hands: from a throw to its verdict at {fps} frames a second, slowest move", slowest, "ms", 300)
    still = framed(photographs["scissors"])
    yield Figure("hands: a colour still, searched thoroughly", median_ms(partial(reader.read, still)), "ms")
    yield Figure("hands: a depth still", median_ms(partial(reader.read, None, _dark("rock")[1])), "ms")


def framed(file: Path, shift: float = 0, side: int = 280) -> Picture:
    """A photograph of a hand, `side` pixels across, in a camera's frame."""
    picture = pictures.decode(file.read_bytes())
    scale = side / max(picture.shape)
    place = np.array([[scale, 0, 180 + shift], [0, scale, 100]])
    wall = np.median(picture, axis=(0, 1)).tolist()
    return np.asarray(cv2.warpAffine(picture, place, (640, 480), borderValue=wall), np.uint8)


def _dark(shape: Shape) -> Frame:
    rng, scene = np.random.default_rng(0), drawing.room()
    drawing.visitor(shape, rng, (300, 240, 900), scene)
    return np.zeros((480, 640, 3), np.uint8), drawing.sensed(scene, rng)


def _mean_ms(reader: HandReader, begin: Callable[[Tracker], None], frames: Sequence[Frame]) -> float:
    def play() -> None:
        begin(tracker := Tracker(reader))
        for number in range(FRAMES):
            picture, depth = frames[number % len(frames)]
            tracker.see(picture, number / 30, depth)

    return median_ms(play, repeats=3) / FRAMES


def _throw_ms(reader: HandReader, frame: Picture, fps: int) -> float:
    """The hand appears half a frame before the camera takes it. The audit image is included."""
    times = []
    for _ in range(3):
        tracker = Tracker(reader)
        tracker.await_throw(0)
        for at in (np.arange(2 * fps) + 0.5) / fps:
            start = time.perf_counter()
            if throw := tracker.see(frame, at).throw:
                times.append(1000 * (at + time.perf_counter() - start) if throw.move else math.inf)
                break
    return statistics.median(times)
