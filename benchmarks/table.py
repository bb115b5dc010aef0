"""One dice table, from its camera and from an upload to the score in real Chromium."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil

from benchmarks.figures import Figure, median_ms
from engine import pictures
from tests.support.browser import chromium, signed_in_page
from tests.support.dice import roll_frame
from tests.support.installation import Installation, eventually

THROWS = 20
UPLOADS = 30

NOTE_WHEN_SCORES_APPEAR = """
window.shown = {};
new MutationObserver(() => {
  const last = document.querySelector(".result.large:not(.pending)");
  if (last) shown[last.href.split("/").pop()] ??= Date.now() / 1000;
}).observe(document.querySelector("[data-panel]"), { childList: true });
"""

SERVE_THEN_TELL_THE_THROWS = """
import json, sys, time
from devices.cameras.simulated_dice import THROWS
from webapp.cli import main
main(["serve", "--port", sys.argv[1]], standalone_mode=False)
print(json.dumps([throw.ended_at + time.time() - time.monotonic() for throw in THROWS]))
"""


def run() -> Iterator[Figure]:
    yield from _from_the_camera()
    yield from _from_an_upload()


def _from_the_camera() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        server = Installation(home)
        command = [sys.executable, "-c", SERVE_THEN_TELL_THE_THROWS, str(server.port)]
        server.spawn = lambda *_: subprocess.Popen(
            command, env=server.env, stdout=(Path(home) / "server.log").open("w")
        )
        with server:
            server.station("table", count=3)
            page = signed_in_page(browser, server)
            page.goto("/stations/table")
            page.evaluate(NOTE_WHEN_SCORES_APPEAR)
            server.post("/stations/table", source="sim:dice?count=3&seed=11&pause=0.8")
            eventually(lambda: page.evaluate("Object.keys(shown).length") >= THROWS, timeout=300, pause=2)
            shown = page.evaluate("shown")
            rounds = [round for round in server.rounds("table") if str(round["id"]) in shown]
        ends = json.loads(server.log.splitlines()[-1])
    beyond, after_throw = [], []
    for round in rounds:
        seen, captured = shown[str(round["id"])], datetime.fromisoformat(round["captured_at"]).timestamp()
        beyond.append(1000 * (seen - captured) - round["result"]["ms"])
        after_throw.append(1000 * (seen - max(end for end in ends if end < captured)))
    yield Figure("captured frame to the page, less the reader: median", statistics.median(beyond), "ms", at_most=30)
    yield Figure("end of a throw to its score on the page: median", statistics.median(after_throw), "ms", at_most=350)
    yield Figure("end of a throw to its score on the page: slowest", max(after_throw), "ms")


def _from_an_upload() -> Iterator[Figure]:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as home, Installation(home) as server:
        for thread in psutil.Process(server.process.pid).threads():
            psutil.Process(thread.id).cpu_affinity([0])
        server.station("table", count=3)
        for size in ((640, 480), (4000, 3000)):
            frame = cv2.resize(roll_frame([2, 3, 5]), size, interpolation=cv2.INTER_CUBIC)
            grain = np.random.default_rng(0).integers(0, 7, frame.shape, np.uint8)
            picture = pictures.encode_jpeg(cv2.add(frame, grain))
            decoding = median_ms(lambda picture=picture: pictures.decode(picture))  # type: ignore[misc]
            added = statistics.median(_upload_ms(server, picture) for _ in range(UPLOADS)) - decoding
            name = f"upload to stored score, less decoding and reading: {size[0]}x{size[1]}, {len(picture) // 1000} kB"
            yield Figure(name, added, "ms", at_most=25)


def _upload_ms(server: Any, picture: bytes) -> float:
    """From the request's start until the event that follows the reading's commit, less the reader's own time."""
    with server.socket("/ws/stations/table/events") as socket:
        socket.recv()
        start = time.perf_counter()
        server.admin.post("/api/stations/table/rounds", files={"image": picture}).raise_for_status()
        while (event := json.loads(socket.recv()))["type"] != "round.read":
            pass
        return float(1000 * (time.perf_counter() - start) - event["data"]["result"]["ms"])
