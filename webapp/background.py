"""The Celery app, and the chores that run on a timer."""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache as once
from typing import TYPE_CHECKING, Any

from celery import Celery, Task, signals
from django.conf import settings
from django.core.cache import cache
from django.db import OperationalError, close_old_connections

if TYPE_CHECKING:
    from redis import Redis

log = logging.getLogger(__name__)

QUEUES = ("scoring", "training")
TICK_S = 0.25
GRACE_S = 2.0
CLOCK_SKEW_S = 60


def new_app(**options: Any) -> Celery:
    app = Celery("tablewatch", **options)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    return app


app = new_app()

Chore = Callable[[], None]
chores: dict[Chore, int] = {}


@signals.task_prerun.connect
def _drop_dead_connection(**_: object) -> None:
    """A worker keeps its connection between tasks, and the database may have restarted since."""
    close_old_connections()


@once
def redis() -> "Redis":
    from redis import Redis

    return Redis.from_url(settings.REDIS_URL, **settings.REDIS_TIMEOUTS)


def enqueue(task: "Task[Any, Any]", *args: object) -> None:
    """Wake a worker. The work itself is in the database, where a sweep finds it if the broker is away."""
    try:
        task.apply_async(args, retry=False)
    except Exception:
        log.warning("Could not queue %s%s", task.name, args, exc_info=True)


def queue_length(queue: str) -> int:
    with app.connection_for_read() as broker:
        return int(broker.default_channel.queue_declare(queue).message_count)  # type: ignore[attr-defined]


def every(seconds: int) -> Callable[[Chore], Chore]:
    """Run a function this often, in one process of the installation. Declare it in an app's `tasks.py`."""

    def register(chore: Chore) -> Chore:
        chores[chore] = seconds
        return chore

    return register


def run_chores(stopping: threading.Event, periods: dict[Chore, int]) -> None:
    """Time is cut into slots of a chore's period, and the first process to claim a slot runs the chore in it."""
    done: dict[Chore, int] = {}
    while not stopping.is_set():
        for chore, seconds in periods.items():
            if done.get(chore) != (slot := int(time.time() // seconds)):
                done[chore] = slot
                try:
                    if cache.add(f"chore:{chore.__module__}.{chore.__name__}:{slot}", True, seconds + CLOCK_SKEW_S):
                        chore()
                except Exception as error:
                    log.exception("The chore %s failed", chore.__name__)
                    close_old_connections()
                    if isinstance(error, OperationalError):
                        # The others were cut off too: let them report in before a chore takes them for dead.
                        stopping.wait(GRACE_S)
        stopping.wait(TICK_S)
