"""The base of every socket: it is opened only for those who may, and closed when they no longer may."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Coroutine
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError
from django.http import HttpRequest

from webapp.accounts.access import credential_of, principal_of
from webapp.accounts.roles import STAFF, Can, Principal
from webapp.ledger.heads import heads
from webapp.ledger.models import SYSTEM

log = logging.getLogger(__name__)

BAD_MESSAGE, FORBIDDEN, IN_USE, TOO_FAST, FAILED = 4400, 4403, 4409, 4429, 4500
MOST_MESSAGES_A_SECOND = 120
RECHECK_S = 60  # Sessions and pairings expire without a ledger entry.
MOST_SOCKETS, MOST_SOCKETS_A_DEVICE = 2000, 20

open_sockets: Counter[str] = Counter()
"""By the token, person or device that opened them."""


class Handshake(HttpRequest):
    """A socket's opening request, as far as `principal_of` needs it."""

    def __init__(self, scope: Any, authorization: str) -> None:
        super().__init__()
        self._scheme = "https" if scope.get("scheme") == "wss" else "http"
        self.META = {"HTTP_AUTHORIZATION": authorization, "REMOTE_ADDR": (scope.get("client") or [""])[0]}
        self.COOKIES = scope["cookies"]
        self.session = SessionStore(self.COOKIES.get(settings.SESSION_COOKIE_NAME))
        self.user = auth.get_user(self)

    def _get_scheme(self) -> str:
        return self._scheme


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
        self._credential = ""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._stop_tasks()
            if self._credential:
                open_sockets[self._credential] -= 1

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
        try:
            principal, credential = await self._identify()
        except DatabaseError:
            await self.close(FAILED)
            return
        if not (principal and self.allows(principal) and self._is_same_origin()):
            await self.close(FORBIDDEN)
            return
        if open_sockets[credential] >= (MOST_SOCKETS if principal.role in STAFF else MOST_SOCKETS_A_DEVICE):
            await self.close(TOO_FAST)
            return
        self.principal, self._credential = principal, credential
        open_sockets[credential] += 1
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
        return origin in ("", settings.PUBLIC_URL) or origin.partition("://")[2] == self._header(b"host")

    @database_sync_to_async
    def _identify(self) -> tuple[Principal | None, str]:
        request = Handshake(self.scope, self._header(b"authorization"))
        return principal_of(request), credential_of(request)

    async def _watch_rights(self, checked: int | None) -> None:
        """Every change of rights is an entry in the system chain."""
        recheck_at = time.monotonic() + RECHECK_S
        while True:
            await asyncio.sleep(0.5)
            if heads.lengths.get(SYSTEM) != checked or time.monotonic() > recheck_at:
                checked, recheck_at = heads.lengths.get(SYSTEM), time.monotonic() + RECHECK_S
                if (await self._identify())[0] != self.principal:
                    await self.close(FORBIDDEN, "Signed out.")
                    return


class NoSuchSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()
