"""Runs the web server and the chores, and beside them the workers and cameras when the installation is one process."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from django.conf import settings
from django.db import DatabaseError
from django.urls import get_resolver
from django.utils.module_loading import autodiscover_modules

from webapp import background
from webapp.ledger.heads import heads
from webapp.rounds.capture import run_cameras
from webapp.rounds.spool import spool
from webapp.rounds.tasks import attempts_clear
from webapp.site import workers
from webapp.site.asgi import application
from webapp.site.limits import MAX_SOCKET_MESSAGE_BYTES
from webapp.site.parts import parts
from webapp.site.process import Loop, running
from webapp.stations.leases import leases_clear
from webapp.stations.relay import run_relay

URGENT_S = 5


def run_server(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    autodiscover_modules("tasks")
    get_resolver().check()
    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.PROXIES,
        ssl_certfile=settings.CERT or None,
        ssl_keyfile=settings.KEY or None,
        ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    # Apart, so that a long chore never holds up the recovery of a round.
    urgent = {chore: seconds for chore, seconds in background.chores.items() if seconds <= URGENT_S}
    rest = {chore: seconds for chore, seconds in background.chores.items() if seconds > URGENT_S}
    loops: list[Loop] = [partial(background.run_chores, periods=periods) for periods in (urgent, rest)]
    roles = ["web"]
    if settings.REDIS_URL:
        loops.append(run_relay)
    else:
        with suppress(DatabaseError):  # On a full disk it still starts, and these lapse by themselves.
            leases_clear()
            attempts_clear()
        loops += [run_cameras, spool.run, *parts("hardware", "run")]
        roles += ["capture", *background.QUEUES]
        for queue in background.QUEUES:
            workers.start_in_thread(queue)

    async def serve() -> None:
        following = asyncio.create_task(heads.follow())
        await asyncio.to_thread(on_ready)
        await uvicorn.Server(config).serve([listener])
        following.cancel()

    with running(roles, *loops), asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        try:
            runner.run(serve())
        finally:
            workers.stop()
