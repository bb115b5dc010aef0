"""What a server costs before anything happens: start-up, and CPU and memory at rest with every model loaded."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import psutil

from benchmarks.figures import Figure
from tests.support.dice import roll_jpeg
from tests.support.installation import Installation

STARTS = 5
REST_S = 60


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home:
        server = Installation(home)
        for command in ("demo", "serve"):
            seconds = statistics.median(_seconds_to_start(server, command) for _ in range(STARTS))
            yield Figure(f"{command}: ready", seconds, "s", at_most=3)
        with server:
            _load_every_model(server)
            time.sleep(5)
            process = psutil.Process(server.process.pid)
            yield Figure("idle CPU, with no camera", process.cpu_percent(REST_S), "% of a core", at_most=3)
            megabytes = sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6
            yield Figure("idle memory, with every model loaded", megabytes, "MB", at_most=400)


def _seconds_to_start(server: Any, command: str) -> float:
    start = time.perf_counter()
    server.start(command)
    seconds = time.perf_counter() - start
    server.stop()
    return seconds


def _load_every_model(server: Any) -> None:
    picture = roll_jpeg([2, 5])
    for slug, kind, options in (("dice", "dice", {}), ("grey", "dice", {"method": "grey"}), ("coins", "coins", {})):
        server.station(slug, kind, **options)
        server.upload(slug, picture)
    server.station("kiosk", "rps")
    with server.socket("/ws/stations/kiosk/kiosk") as socket:
        for message in (picture, '{"do": "start"}', '{"do": "games", "games": 1}', picture):
            socket.send(message)
        heard = ""
        while "commitment" not in heard or "sight" not in heard:
            heard += socket.recv(60)
