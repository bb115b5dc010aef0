"""The long fault suite: kill -9 of every kind of process under load, in both modes at once."""

import os
import random
import threading
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from tqdm import tqdm

from benchmarks.figures import Figure
from benchmarks.support.ordeal import ordeal_of
from benchmarks.support.site import running_site

KILLS = int(os.environ.get("TABLEWATCH_KILLS", "200"))
ROUNDS_A_KILL = 50


def run() -> Iterator[Figure]:
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(_ordeal, (False, True)))
    yield Figure("kills", sum(kills for kills, _, _ in both), "", at_least=200)
    yield Figure("rounds acknowledged", sum(rounds for _, rounds, _ in both), "", at_least=10_000)
    for _, _, figures in both:
        yield from figures


def _ordeal(scaled: bool) -> tuple[int, int, list[Figure]]:
    mode, rng, stopping = "scaled out" if scaled else "one process", random.Random(scaled), threading.Event()
    recoveries = defaultdict(list)
    with running_site(scaled=scaled) as site, ordeal_of(site) as ordeal:
        dealer = threading.Thread(target=ordeal.camera.keep_throwing, args=[stopping], daemon=True)
        dealer.start()
        for _ in (progress := tqdm(range(KILLS // 2), mode, leave=False)):
            part = rng.choice(site.parts)
            recoveries[part].append(ordeal.kill_under_load(part, ROUNDS_A_KILL, rng))
            progress.set_postfix_str(f"{part} recovered in {recoveries[part][-1]:.1f} s")
        stopping.set()
        dealer.join()
        verdict = asdict(ordeal.verdict())
        figures = [Figure(f"{mode}: {name.replace('_', ' ')}", value, "", at_most=0) for name, value in verdict.items()]
        for part, seconds in recoveries.items():
            figures.append(Figure(f"{mode}: slowest of {len(seconds)} recoveries of {part}", max(seconds), "s", 10))
        figures += [
            Figure(f"{mode}: outages in the record", len(ordeal.browser.seen("outage.")), ""),
            Figure(f"{mode}: throws under the camera", len(ordeal.camera.thrown), ""),
            Figure(f"{mode}: of those, rounds (a killed process sees nothing)", len(ordeal.caught()), ""),
        ]
        return sum(map(len, recoveries.values())), len(ordeal.acknowledged), figures
