"""Tells a web process's sockets how long each chain is.

The lengths always come from the database. The channel layer only says where to look, so a lost message costs one poll.
"""

import asyncio
import contextlib
import logging
import os
import threading
import time
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.db.models import QuerySet

from webapp.ledger.models import Chain

log = logging.getLogger(__name__)

GROUP = "ledger"
POLL_S = 0.5
STALE_S = 3.0
RENEW_S = 3600  # Group membership expires after a day.


class Heads:
    def __init__(self) -> None:
        self.lengths: dict[str, int] = {}
        self._grown = asyncio.Event()
        self._announced: set[str] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._failing_since: float | None = None
        if hasattr(os, "register_at_fork"):
            # A worker's child inherits the loop without the thread that runs it.
            os.register_at_fork(after_in_child=lambda: setattr(self, "_loop", None))

    @property
    def are_stale(self) -> bool:
        return self._failing_since is not None and time.monotonic() - self._failing_since > STALE_S

    def announce(self, chain: str) -> None:
        """Say that a chain has grown, from any thread of any process."""
        if self._loop is None or self._loop.is_closed():
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=self._loop.run_forever, name="announcer", daemon=True).start()
        # The in-memory layer is not thread-safe, and the Redis layer connects once a loop.
        asyncio.run_coroutine_threadsafe(_layer().group_send(GROUP, {"type": "grown", "chain": chain}), self._loop)

    async def wait(self, seen: dict[str, int], timeout: float) -> None:
        """Return when `lengths` is no longer the one `seen`, or after the timeout."""
        if self.lengths is seen:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    await self._grown.wait()

    async def follow(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._grown, look = asyncio.Event(), asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._listen(look))
            while True:
                await self._look(Chain.objects.all())
                poll_at = self._loop.time() + POLL_S
                while self._loop.time() < poll_at:
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout_at(poll_at):
                            await look.wait()
                        look.clear()
                        # Only those, or another table's round would be drawn while it is still being read.
                        names, self._announced = self._announced, set()
                        await self._look(Chain.objects.filter(name__in=names))

    async def _look(self, chains: QuerySet[Chain]) -> None:
        try:
            lengths = self.lengths | await database_sync_to_async(lambda: dict(chains.values_list("name", "length")))()
        except Exception:
            log.warning("Could not read the ledger", exc_info=True)
            self._failing_since = self._failing_since or time.monotonic()
            return
        self._failing_since = None
        if lengths != self.lengths:
            self.lengths = lengths
            self._grown.set()
            self._grown.clear()

    async def _listen(self, look: asyncio.Event) -> None:
        while True:
            try:
                channel = await _layer().new_channel()
                await _layer().group_add(GROUP, channel)
                renew_at = time.monotonic() + RENEW_S
                while time.monotonic() < renew_at:
                    message = await _layer().receive(channel)
                    self._announced.add(message["chain"])
                    look.set()
                await _layer().group_discard(GROUP, channel)
            except Exception:
                log.warning("The channel layer is away", exc_info=True)
                await asyncio.sleep(1)


def _layer() -> Any:
    return get_channel_layer()


heads = Heads()
