"""Eight tables and two hundred sockets, in both modes; and how many rounds a second the workers clear."""

import asyncio
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psycopg
import uvloop

from benchmarks.figures import Figure
from benchmarks.support.crowd import SOCKETS, TABLES, cpu_seconds, crowd_at, slugs
from benchmarks.support.site import Site, running_site
from engine.dice.render import layout, presets
from engine.pictures import encode_jpeg
from tests.support.installation import eventually

WARM_UP_S = 10
MEASURE_S = 120
BACKLOG = 300


def run() -> Iterator[Figure]:
    with running_site(scaled=False) as site:
        yield from uvloop.run(_under_a_crowd(site, "one process"))
    with running_site(scaled=True) as site:
        yield from uvloop.run(_under_a_crowd(site, "scaled out"))
        yield _bytes_a_round(site)
        site.shut_down("capture")
        yield from _clearing(site)


async def _under_a_crowd(site: Site, mode: str) -> list[Figure]:
    async with crowd_at(site) as crowd:
        await asyncio.sleep(WARM_UP_S)
        crowd.forget()
        before, own_before = cpu_seconds(site), time.process_time()
        await asyncio.sleep(MEASURE_S)
        cpu = {name: seconds - before[name] for name, seconds in cpu_seconds(site).items()}
    cpu["the benchmark's own cameras and sockets"] = time.process_time() - own_before
    received, rounds = crowd.received, len(crowd.rounds)
    return [
        Figure(f"{mode}: capture to browser, p99", float(np.percentile(crowd.delays_ms, 99)), "ms", at_most=250),
        Figure(f"{mode}: capture to browser, median", statistics.median(crowd.delays_ms), "ms"),
        Figure(f"{mode}: rounds, each timed at {SOCKETS} sockets", rounds, ""),
        Figure(f"{mode}: video to each of {TABLES} viewers", received["frames"] / TABLES / MEASURE_S, "frames/s"),
        Figure(f"{mode}: a video frame", received["video bytes"] / received["frames"] / 1000, "kB"),
        Figure(
            f"{mode}: a round's events and cards, a socket", received["event bytes"] / SOCKETS / rounds / 1000, "kB"
        ),
        *(Figure(f"{mode}: CPU of {name}", seconds / MEASURE_S, "cores") for name, seconds in cpu.items()),
    ]


def _bytes_a_round(site: Site) -> Figure:
    tables = ("rounds_round", "rounds_image", "ledger_entry")
    size = " + ".join(f"pg_total_relation_size('{table}')" for table in tables)
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        [[each]] = database.execute(f"SELECT ({size}) / count(*) FROM rounds_round")
    return Figure("a camera's round in PostgreSQL, with images, entries and indexes", each / 1000, "kB")


def _clearing(site: Site) -> Iterator[Figure]:
    """Uploads pile up while no worker runs, so that the workers alone are timed."""
    rig = presets.felt(0)
    picture = encode_jpeg(rig.draw(layout.scattered(rig, [2, 3, 5], np.random.default_rng(0), gap=1)))

    def send(number: int) -> None:
        site.admin.post(f"/api/stations/{slugs()[number % TABLES]}/rounds", files={"image": picture}).raise_for_status()

    for workers in (1, 2):
        site.shut_down("worker")
        start = time.perf_counter()
        with ThreadPoolExecutor(4) as senders:
            list(senders.map(send, range(BACKLOG)))
        if workers == 1:
            yield Figure("uploads acknowledged by one web process", BACKLOG / (time.perf_counter() - start), "rounds/s")
        site.bring_up("worker", "--processes", workers)
        with psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as database:

            def left() -> int:
                return int(next(database.execute("SELECT count(*) FROM rounds_round WHERE status = 'pending'"))[0])

            # The first readings load the model.
            eventually(lambda: left() < 0.9 * BACKLOG, pause=0.02)
            rounds, start, before = left(), time.perf_counter(), cpu_seconds(site)
            eventually(lambda: not left(), pause=0.02)
        yield Figure(f"scored by {workers} worker(s), 640x480", rounds / (time.perf_counter() - start), "rounds/s")
        for name in ("worker", "postgres") if workers == 1 else ():
            yield Figure(f"CPU of {name} for a scoring", 1000 * (cpu_seconds(site)[name] - before[name]) / rounds, "ms")
