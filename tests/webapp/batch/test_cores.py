import os
from functools import partial
from pathlib import Path

import pytest

from webapp.batch import cores


@pytest.mark.skipif(os.cpu_count() < 2 or not Path("/proc/self").exists(), reason="needs two cores and /proc")
def test_a_long_run_moves_to_workers_and_keeps_its_order(monkeypatch):
    monkeypatch.setattr(cores, "_TRIAL_S", 0)
    monkeypatch.setattr(cores, "_WORTH_WORKERS_S", 0)
    results = list(cores.each(partial(os.path.realpath, strict=False), [f"/proc/self/{n}" for n in range(8)]))
    processes, numbers = zip(*(map(int, Path(result).parts[2:]) for result in results), strict=True)
    assert numbers == tuple(range(8))
    assert processes[0] == os.getpid() != processes[-1]
