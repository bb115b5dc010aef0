"""The commands that need no server, timed from the shell, and the decoding of pictures beneath them."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.figures import Figure, median_ms
from engine import pictures
from engine.dice import reader
from webapp.dice.commands import write_samples

MANAGE = Path(__file__).parents[1] / "manage.py"
FOLDER_SIZE = 1000


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        write_samples(Path(name))
        samples = sorted(Path(name).rglob("*.jpg"))
        many = Path(name) / "many"
        many.mkdir()
        for number, sample in enumerate(islice(cycle(samples), FOLDER_SIZE)):
            (many / f"{number}.jpg").write_bytes(sample.read_bytes())

        yield Figure("tablewatch --help", median_ms(partial(_tablewatch, "--help"), 5), "ms")
        for method in reader.METHODS:
            one = partial(_tablewatch, "read", "dice", str(samples[-1]), "--method", method)
            yield Figure(f"read dice --method {method}: one picture", median_ms(one, 5), "ms", at_most=1000)
        start = time.perf_counter()
        _tablewatch("read", "dice", str(many), "--json")
        yield Figure(f"read dice: a folder of {FOLDER_SIZE:,} pictures", time.perf_counter() - start, "s")
        picture = pictures.decode(samples[0].read_bytes())

    for size in ((640, 480), (4000, 3000)):
        data = pictures.encode_jpeg(np.asarray(cv2.resize(picture, size), np.uint8))
        bare = partial(cv2.imdecode, np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        name = f"a {size[0]}x{size[1]} JPEG"
        yield Figure(f"{name}: check before storing", median_ms(partial(pictures.inspect, data)), "ms")
        yield Figure(f"{name}: decode", median_ms(partial(pictures.decode, data), 9), "ms")
        yield Figure(f"{name}: cv2.imdecode alone", median_ms(bare, 9), "ms")


def _tablewatch(*arguments: str) -> None:
    subprocess.run([sys.executable, MANAGE, *arguments], check=True, capture_output=True)
