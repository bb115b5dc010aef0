"""Celery workers, one a queue, so that training never stands in a round's way."""

import os
import signal
import socket
import threading
from typing import Any

from celery import signals
from celery.worker import state
from celery.worker.consumer import Consumer
from kombu import Connection

from webapp import background

LONGEST_READING_S = 60
RECONNECT_S = 1


class PromptConsumer(Consumer):
    """Celery's own waits up to half a minute between tries at the broker, and gives up after a hundred."""

    def ensure_connected(self, conn: Connection) -> Connection:
        conn.ensure_connection(
            interval_start=RECONNECT_S, interval_step=0, interval_max=RECONNECT_S, callback=state.maybe_shutdown
        )
        return conn


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """Celery leaves logging alone if anything listens here."""


def start_in_thread(queue: str) -> None:
    worker = _worker(queue, pool_cls="solo", use_eventloop=False)
    threading.Thread(target=worker.start, name=queue, daemon=True).start()


def run_scoring_pool(processes: int) -> None:
    """Read in child processes until told to stop, and replace one that a picture crashes or hangs."""
    # A busy worker may swallow a KeyboardInterrupt, so the signals set the flag that it looks at between tasks.
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: stop())
    _worker("scoring", pool_cls="prefork", concurrency=processes, time_limit=LONGEST_READING_S).start()


def stop() -> None:
    state.should_stop = 0  # type: ignore[assignment]


def _worker(queue: str, **options: Any) -> Any:
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # An app remembers one choice of queues, so each worker has its own. Tasks are shared between apps.
    return background.new_app(set_as_current=False).WorkController(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        consumer_cls=PromptConsumer,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        **options,
    )
