"""The base of every socket: it is opened only for those who may, and closed when they no longer may."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from webapp.accounts.access import principal_of
from webapp.accounts.roles import Can, Principal
from webapp.ledger.heads import heads
from webapp.ledger.models import SYSTEM

log = logging.getLogger(__name__)

BAD_MESSAGE, FORBIDDEN, IN_USE, TOO_FAST, FAILED = 4400, 4403, 4409, 4429, 4500
MOST_MESSAGES_A_SECOND = 120
RECHECK_S = 60  # Sessions and pairings expire without a ledger entry.


class GuardedConsumer(AsyncWebsocketConsumer):
    """Set `permission`; a `slug` in the URL is the station in question. Override `opened` and `received`."""

    permission: Can
    principal: Principal
    # Sockets learn of changes from `heads`, so they need no channel of their own.
    channel_layer_alias = "none"

    def __init__(self) -> None:
        super().__init__()
        self._tasks: set[asyncio.Task[None]] = set()
        self._second = self._messages = 0

    @property
    def slug(self) -> Any:
        return self.scope["url_route"]["kwargs"].get("slug")

    def allows(self, principal: Principal) -> bool:
        return principal.may(self.permission, self.slug)

    async def opened(self) -> None:
        pass

    async def received(self, message: str | bytes) -> None:
        pass

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` for as long as the socket is open. If it fails, the socket closes and the client comes back."""

        async def run() -> None:
            try:
                await task
            except OSError:
                pass  # The client left in mid-send.
            except Exception:
                log.exception("A socket failed")
                await self.close(FAILED)

        task = asyncio.create_task(work)
        self._tasks |= {task, asyncio.create_task(run())}

    async def connect(self) -> None:
        checked = heads.lengths.get(SYSTEM)
        principal = await self._identify()
        if not (principal and self.allows(principal) and self._is_same_origin()):
            await self.close(FORBIDDEN)
            return
        self.principal = principal
        await self.accept()
        self.start(self._watch_rights(checked))
        await self.opened()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        second = int(time.monotonic())
        self._second, self._messages = second, self._messages + 1 if second == self._second else 1
        if self._messages > MOST_MESSAGES_A_SECOND:
            await self.close(TOO_FAST, "Too many messages.")
        elif self._tasks:
            await self.received(text_data if bytes_data is None else bytes_data)  # type: ignore[arg-type]

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        try:
            if self._tasks or not hasattr(self, "principal"):
                await super().close(code, reason)
        finally:
            self._stop_tasks()

    async def websocket_disconnect(self, message: Any) -> None:
        self._stop_tasks()
        await super().websocket_disconnect(message)

    def _stop_tasks(self) -> None:
        while self._tasks:
            self._tasks.pop().cancel()

    def _header(self, name: bytes) -> str:
        return bytes(dict(self.scope["headers"]).get(name, b"")).decode("latin-1")

    def _is_same_origin(self) -> bool:
        """A browser always says which site opened the socket; a program says nothing."""
        origin = self._header(b"origin")
        return not origin or urlsplit(origin).netloc == self._header(b"host")

    @database_sync_to_async
    def _identify(self) -> Principal | None:
        request = HttpRequest()
        request.META["HTTP_AUTHORIZATION"] = self._header(b"authorization")
        request.COOKIES = self.scope["cookies"]
        request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
        request.user = auth.get_user(request)
        return principal_of(request)

    async def _watch_rights(self, checked: int | None) -> None:
        """Every change of rights is an entry in the system chain."""
        recheck_at = time.monotonic() + RECHECK_S
        while True:
            await asyncio.sleep(0.5)
            if heads.lengths.get(SYSTEM) != checked or time.monotonic() > recheck_at:
                checked, recheck_at = heads.lengths.get(SYSTEM), time.monotonic() + RECHECK_S
                if await self._identify() != self.principal:
                    await self.close(FORBIDDEN, "Signed out.")
                    return


class NoSuchSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()
