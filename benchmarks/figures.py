"""A measured figure beside its target, and the stopwatch that benchmarks share."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        line = f"{self.name:<78} {self.value:>12,.2f} {self.unit}"
        if self.at_most is not None:
            return f"{line}  (at most {self.at_most:g}: {'met' if self.value <= self.at_most else 'MISSED'})"
        if self.at_least is not None:
            return f"{line}  (at least {self.at_least:g}: {'met' if self.value >= self.at_least else 'MISSED'})"
        return line


def median_ms(work: Callable[[], object], repeats: int = 20) -> float:
    """The median wall time of `work`, after one run to warm it."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def datasets() -> Path:
    if "TABLEWATCH_DATASETS" not in os.environ:
        raise SystemExit("Set TABLEWATCH_DATASETS to the folder of labelled pictures and games.")
    return Path(os.environ["TABLEWATCH_DATASETS"])
