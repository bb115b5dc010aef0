"""From a clear throw before the browser's camera to both moves on the screen, in real Chromium."""

import statistics
import tempfile
from collections.abc import Iterator

from benchmarks.figures import Figure, datasets
from tests.support.browser import chromium
from tests.support.installation import Installation
from tests.support.kiosk import kiosk_page, throw, wait_for, wave_for_one_game

MATCHES = 3


def run() -> Iterator[Figure]:
    times = []
    with tempfile.TemporaryDirectory() as home, Installation(home) as server, chromium() as browser:
        for match in range(MATCHES):
            server.station(f"kiosk-{match}", "rps")
            page = kiosk_page(browser, server, f"kiosk-{match}", datasets())
            wave_for_one_game(page)
            times += [throw(page, move) for move in ("rock", "paper", "scissors")]
            wait_for(page, "end")
            page.context.close()
    yield Figure("a clear throw to the reveal: median", statistics.median(times), "ms", at_most=300)
    yield Figure(f"a clear throw to the reveal: slowest of {len(times)}", max(times), "ms")
