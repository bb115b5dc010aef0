"""Long runs: on every core, with progress on standard error."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import click
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")

_TRIAL_S = 0.25
_WORTH_WORKERS_S = 2.0
"""A worker takes about half a second to start."""
_CHUNK_S = 0.1
_MAX_WORKERS = 16
_QUIET_S = 2.0
_LOGGED_PROGRESS_S = 10.0


def each(work: Callable[[Item], Result], items: Sequence[Item], *, unit: str = "file") -> Iterator[Result]:
    """`work(item)` for each item, in order.

    A run that proves long moves to other processes, so `work` must pickle: a module's function, or a partial of one.
    """
    return progress(_results(work, items), total=len(items), unit=unit)


def progress(items: Iterable[Item], *, total: int | None, unit: str) -> Iterator[Item]:
    """A bar on standard error once a run has lasted a while."""
    # tqdm's own `delay` would draw the bar early for `say`, and then leave it on the screen.
    start, rest = time.monotonic(), iter(items)
    for done, item in enumerate(rest, 1):
        yield item
        if time.monotonic() - start > _QUIET_S:
            interval = 0.1 if sys.stderr.isatty() else _LOGGED_PROGRESS_S
            yield from tqdm(rest, total=total, initial=done, unit=unit, leave=False, mininterval=interval)


def say(line: str, *, err: bool = False) -> None:
    """Print a line without tearing the progress bar."""
    line = click.format_filename(line)
    if err or sys.stdout.isatty():
        with tqdm.external_write_mode(file=sys.stderr):
            click.echo(line, err=err)
    else:
        click.echo(line, err=err)


def _results(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    spent = 0.0
    for done, item in enumerate(items):
        start = time.perf_counter()
        result = work(item)
        spent += time.perf_counter() - start if done else 0  # The first also loads the model.
        yield result
        rest = len(items) - done - 1
        if min(cores, rest) > 1 and spent > _TRIAL_S and rest * spent / done > _WORTH_WORKERS_S:
            yield from _in_workers(work, items[done + 1 :], min(cores, rest, _MAX_WORKERS), spent / done)
            return


def _in_workers(work: Callable[[Item], Result], items: Sequence[Item], workers: int, each_s: float) -> Iterator[Result]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawned, since the thread pools of OpenCV and onnxruntime don't survive a fork.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        yield from pool.map(work, items, chunksize=max(1, int(_CHUNK_S / each_s)))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    import cv2

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report.
    cv2.setNumThreads(1)
