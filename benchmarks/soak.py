"""The floor benchmark's load on one process for twenty minutes, to see whether its memory grows."""

import asyncio
import statistics
from collections.abc import Iterator

import psutil
import uvloop

from benchmarks.figures import Figure
from benchmarks.support.crowd import crowd_at
from benchmarks.support.site import Site, running_site

MINUTES = 20
SAMPLES_A_MINUTE = 12


def run() -> Iterator[Figure]:
    with running_site(scaled=False) as site:
        yield from uvloop.run(_soak(site))


async def _soak(site: Site) -> list[Figure]:
    server, megabytes, files = psutil.Process(site.process.pid), [], []
    async with crowd_at(site) as crowd:
        for _ in range(MINUTES * SAMPLES_A_MINUTE):
            await asyncio.sleep(60 / SAMPLES_A_MINUTE)
            megabytes.append(server.memory_info().rss / 1e6)
            files.append(server.num_fds())
    quarter = len(megabytes) // 4
    medians = [statistics.median(megabytes[start : start + quarter]) for start in range(0, len(megabytes), quarter)]
    return [
        Figure(f"rounds in {MINUTES} minutes", len(crowd.rounds), ""),
        *(Figure(f"resident memory, median of quarter {n}", each, "MB") for n, each in enumerate(medians, 1)),
        # Caches fill in the first quarter.
        Figure("growth from the second quarter to the last", 100 * (medians[3] / medians[1] - 1), "%", at_most=3),
        Figure("open files gained since the first quarter", files[-1] - files[quarter], ""),
    ]
