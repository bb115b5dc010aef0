"""Refuses a request that is too large before any of it is read."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from engine.pictures import MAX_BYTES

Application = Callable[[Any, Any, Any], Awaitable[None]]

MAX_BODY_BYTES = MAX_BYTES + 64 * 1024  # One picture and its multipart wrapping.
MAX_SOCKET_MESSAGE_BYTES = 2 * 1024 * 1024


def limit_body(application: Application) -> Application:
    async def limited(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        if b"transfer-encoding" in headers:
            await _refuse(send, 411, "Send the request with a Content-Length header.")
        elif int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            await _refuse(send, 413, "The upload is larger than 50 MB.")
        else:
            await application(scope, receive, send)

    return limited


async def _refuse(send: Any, status: int, detail: str) -> None:
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": json.dumps({"detail": detail}).encode()})
