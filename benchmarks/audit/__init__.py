"""Pages, searches, `verify` and exports on a million rounds.

The installation takes minutes and 3 GB to build, so it is kept in the temporary folder. Delete it to build anew.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.audit import paths
from benchmarks.figures import Figure, median_ms
from tests.support.installation import MANAGE, Installation

ROUNDS = 1_000_000
HOME = Path(tempfile.gettempdir()) / f"tablewatch-benchmark-{ROUNDS}"
INSIDE = "-mbenchmarks.audit.inside"


def run() -> Iterator[Figure]:
    if not (built := HOME / "built").exists():
        shutil.rmtree(HOME, ignore_errors=True)
        _python(Installation(HOME), INSIDE, "build", str(ROUNDS))
        built.touch()
    with Installation(HOME) as site:
        day = date.fromisoformat(site.get(f"/rounds/{ROUNDS // 2}")["captured_at"][:10])
        yield from _pages(site, [*paths.pages(ROUNDS), *paths.reports(day), *paths.searches(day, ROUNDS)])
        yield from _export(site, "CSV of one day", f"csv?day={day}")
        yield from _export(site, "CSV of every round", "csv")
        yield from _export(site, "bundle of one round", f"zip?round={ROUNDS // 2}")
        yield from _export(site, "bundle of a table's day", f"zip?day={day}&station=table-1")
        yield from _export(site, "bundle of the floor's three days", f"zip?since={day}&until={day + timedelta(days=3)}")
    yield _verify(site)


def _python(site: Any, *arguments: str) -> str:
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=site.env, check=True, stdout=subprocess.PIPE, text=True).stdout


def _pages(site: Any, asked: list[str]) -> Iterator[Figure]:
    queries = json.loads(_python(site, INSIDE, "queries", *asked))
    for path in asked:
        ms = median_ms(partial(lambda path: site.admin.get(path).raise_for_status(), path), repeats=5)
        yield Figure(f"{path} ({queries[path]} queries)", ms, "ms", at_most=150)


def _export(site: Any, name: str, path: str) -> Iterator[Figure]:
    server, start, size = psutil.Process(site.process.pid), time.perf_counter(), 0
    before = peak = server.memory_info().rss
    with site.admin.stream("GET", f"/api/audit/export.{path}") as answer:
        for chunk in answer.raise_for_status().iter_bytes():
            size, peak = size + len(chunk), max(peak, server.memory_info().rss)
    yield Figure(f"{name} ({size / 1e6:,.1f} MB): time", time.perf_counter() - start, "s")
    yield Figure(f"{name}: the server's memory grew by", (peak - before) / 1e6, "MB", at_most=50)


def _verify(site: Any) -> Figure:
    start = time.perf_counter()
    (entries,) = re.findall(r"Whole: ([\d,]+) entries", _python(site, str(MANAGE), "verify"))
    rate = int(entries.replace(",", "")) / (time.perf_counter() - start)
    return Figure(f"verify, {entries} entries, with start-up and image hashing", rate, "entries/s", at_least=20_000)
