"""The Celery app, and the chores that run on a timer."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from celery import Celery, Task
from django.core.cache import cache
from django.db import close_old_connections

log = logging.getLogger(__name__)

app = Celery("tablewatch")
app.config_from_object("django.conf:settings", namespace="CELERY")

Chore = Callable[[], None]
_chores: dict[Chore, int] = {}


def enqueue(task: "Task[Any, Any]", *args: object) -> None:
    """Wake a worker. The work itself is in the database, where a sweep finds it if the broker is away."""
    try:
        task.apply_async(args, retry=False)
    except Exception as error:
        log.warning("Could not queue %s%s: %s", task.name, args, error)


def every(seconds: int) -> Callable[[Chore], Chore]:
    """Run a quick function this often, in one process of the installation. Declare it in an app's `tasks.py`."""

    def register(chore: Chore) -> Chore:
        _chores[chore] = seconds
        return chore

    return register


def run_chores(stopping: threading.Event) -> None:
    due = dict.fromkeys(_chores, 0.0)
    while not stopping.is_set():
        for chore, seconds in _chores.items():
            if time.monotonic() < due[chore]:
                continue
            try:
                if cache.add(f"chore:{chore.__module__}.{chore.__name__}", True, seconds):
                    due[chore] = time.monotonic() + seconds
                    chore()
            except Exception:
                log.exception("The chore %s failed", chore.__name__)
                close_old_connections()
        stopping.wait(0.5)
