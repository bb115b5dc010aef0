"""The default dice reader's speed, beside the usual OpenCV recipe."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import cv2
import numpy as np
from sklearn.cluster import DBSCAN

from benchmarks.figures import Figure, datasets, median_ms
from engine.dice import reader
from engine.dice.render import layout, presets
from engine.dice.render.scenes import random_scene
from engine.pictures import decode
from engine.types import Picture

SEEDS = range(900_000, 900_060)


def usual_recipe(detector: cv2.SimpleBlobDetector, frame: Picture) -> list[int]:
    """Median blur, blobs for pips, and DBSCAN to group them."""
    pips = [blob.pt for blob in detector.detect(cv2.cvtColor(cv2.medianBlur(frame, 7), cv2.COLOR_BGR2GRAY))]
    return sorted(Counter(DBSCAN(eps=40, min_samples=1).fit(pips).labels_).values()) if pips else []


def run() -> Iterator[Figure]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        webcam = sorted((datasets() / "dice" / "matteo-webcam").glob("*.jpg"))
        yield from _side_by_side("640x480, a real webcam's photographs", [decode(each.read_bytes()) for each in webcam])
        yield from _side_by_side("640x480, cluttered renders", [random_scene(seed).picture for seed in SEEDS])
        yield from _side_by_side("640x480, five dice on felt", [_on_felt(seed, 640, 480) for seed in SEEDS[:20]])
        for name, width, height, at_most in (("1920x1080", 1920, 1080, None), ("12 megapixels", 4000, 3000, 50)):
            picture = _on_felt(0, width, height)
            yield Figure(f"dice: read {name}", median_ms(partial(reader.read, [picture]), 9), "ms", at_most=at_most)
    finally:
        cv2.setNumThreads(threads)


def _side_by_side(name: str, frames: Sequence[Picture]) -> Iterator[Figure]:
    detector = cv2.SimpleBlobDetector.create()
    times = [
        (median_ms(partial(reader.read, [frame]), 3), median_ms(partial(usual_recipe, detector, frame), 3))
        for frame in frames
    ]
    ours, usual = map(statistics.median, zip(*times, strict=True))
    yield Figure(f"dice: read {name}", ours, "ms", at_most=5)
    yield Figure("dice: the usual recipe on the same frames", usual, "ms")
    yield Figure("dice: speed against the usual recipe", usual / ours, "times", at_least=4)


def _on_felt(seed: int, width: int, height: int) -> Picture:
    rig, rng = presets.felt(seed, width=width, height=height), np.random.default_rng(seed)
    return rig.draw(layout.scattered(rig, rng.integers(1, 7, 5).tolist(), rng), noise=rng)
