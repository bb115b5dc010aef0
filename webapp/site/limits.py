"""How much, and how often, anyone may ask. Each refusal comes before a large body is read."""

import asyncio
import json
import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse

from engine.pictures import MAX_BYTES
from webapp.accounts.access import credential_of, principal_of
from webapp.accounts.roles import Role

Application = Callable[[Any, Any, Any], Awaitable[None]]

FORM_BYTES = 64 * 1024
MAX_BODY_BYTES = MAX_BYTES + FORM_BYTES  # One picture and its multipart wrapping.
MAX_SOCKET_MESSAGE_BYTES = 2 * 1024 * 1024
BODY_SILENCE_S = 20
BURST_S = 4
MOST_REMEMBERED = 10_000


@dataclass(frozen=True)
class Allowance:
    a_second: int
    body_bytes: int


STAFF = Allowance(500, MAX_BODY_BYTES)
STRANGER = Allowance(100, FORM_BYTES)
DEVICES = {Role.SCREEN: Allowance(50, MAX_SOCKET_MESSAGE_BYTES), Role.PHONE: Allowance(20, MAX_BODY_BYTES)}


class Rates:
    """A leaky bucket for each asker, kept as the time at which it will be empty."""

    def __init__(self) -> None:
        self._empty_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def admit(self, asker: str, a_second: int, now: float) -> bool:
        with self._lock:
            if len(self._empty_at) > MOST_REMEMBERED:
                self._empty_at = {each: at for each, at in self._empty_at.items() if at > now}
            empty_at = max(now, self._empty_at.get(asker, now)) + 1 / a_second
            if empty_at > now + BURST_S:
                return False
            self._empty_at[asker] = empty_at
            return True


def limit_askers(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Django middleware. Strangers are told apart by their address."""
    rates = Rates()

    def middleware(request: HttpRequest) -> HttpResponse:
        principal = principal_of(request)
        allowance = DEVICES.get(principal.role, STAFF) if principal else STRANGER
        asker = credential_of(request) if principal else request.META["REMOTE_ADDR"]
        if request.path != "/healthz" and not rates.admit(asker, allowance.a_second, time.monotonic()):
            detail = f"Too many requests: the limit is {allowance.a_second} a second."
            return JsonResponse({"detail": detail}, status=429, headers={"Retry-After": "1"})
        if int(request.META.get("CONTENT_LENGTH") or 0) <= allowance.body_bytes:
            return respond(request)
        if principal is None:
            return JsonResponse({"detail": "Unauthorized"}, status=401)
        return JsonResponse({"detail": f"The upload is larger than {allowance.body_bytes // 2**20} MB."}, status=413)

    return middleware


def limit_body(application: Application) -> Application:
    """ASGI middleware. It gathers a small body itself, so that a slow stranger never holds a view's thread."""

    async def limited(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        length = int(headers.get(b"content-length", 0))
        if not scope["query_string"].isascii():
            await _refuse(send, 400, "Percent-encode the query.")
        elif b"transfer-encoding" in headers:
            await _refuse(send, 411, "Send the request with a Content-Length header.")
        elif length > MAX_BODY_BYTES:
            await _refuse(send, 413, "The upload is larger than 50 MB.")
        elif not 0 < length <= FORM_BYTES:
            await application(scope, lambda: _next_part(receive), send)
        elif body := await _gather(receive, length):
            await application(scope, lambda: asyncio.sleep(0, {"type": "http.request", "body": body}), send)
        else:
            await _refuse(send, 408, "The request was cut short.")

    return limited


async def _next_part(receive: Any) -> Any:
    async with asyncio.timeout(BODY_SILENCE_S):
        if (message := await receive())["type"] == "http.disconnect":
            raise ConnectionError("the sender left")
    return message


async def _gather(receive: Any, length: int) -> bytes | None:
    body = b""
    try:
        while len(body) < length:
            body += (await _next_part(receive))["body"]
    except OSError:
        return None
    return body


async def _refuse(send: Any, status: int, detail: str) -> None:
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": json.dumps({"detail": detail}).encode()})
