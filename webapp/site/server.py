"""Runs the web server, and beside it the workers and cameras when the installation is one process."""

import asyncio
import contextlib
import os
import signal
import socket
import threading
from collections.abc import Callable

import cv2
import uvicorn
from celery.worker import state as worker_state
from django.conf import settings
from django.urls import get_resolver
from django.utils.module_loading import autodiscover_modules

from webapp import background
from webapp.ledger.heads import heads
from webapp.rounds.capture import run_cameras
from webapp.site.asgi import application
from webapp.site.limits import MAX_SOCKET_MESSAGE_BYTES
from webapp.site.parts import parts


def run_server(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    cv2.setNumThreads(1)  # Tables already run side by side, and OpenCV's idle threads spin.
    autodiscover_modules("tasks")
    get_resolver().check()
    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    stopping = threading.Event()
    threads = [threading.Thread(target=background.run_chores, args=[stopping], daemon=True)]
    if not settings.REDIS_URL:
        threads.append(threading.Thread(target=run_cameras, args=[stopping], daemon=True))
        _start_workers(["scoring", "training"])

    async def serve() -> None:
        following = asyncio.create_task(heads.follow())
        for thread in threads:
            thread.start()
        await asyncio.to_thread(on_ready)
        await uvicorn.Server(config).serve([listener])
        following.cancel()

    # uvicorn raises the signal again once it has stopped; this lets the rest stop in order too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(serve())
    stopping.set()
    worker_state.should_stop = 0  # type: ignore[assignment]
    for thread in threads:
        thread.join(2)
    for shut_down in parts("shutdown", "shut_down"):
        shut_down()


def _start_workers(queues: list[str]) -> None:
    """One Celery worker a queue, each started once the one before is ready: together, they clash over the queues."""
    if not queues:
        return
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    worker = background.app.WorkController(
        hostname=f"{queues[0]}@{socket.gethostname()}",
        queues=queues[:1],
        pool_cls="solo",
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        ready_callback=lambda consumer: _start_workers(queues[1:]),
    )
    threading.Thread(target=worker.start, name=queues[0], daemon=True).start()
