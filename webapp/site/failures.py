"""Tells a failure of what Tablewatch stands on from a fault of its own: in answers, and in the log."""

import errno
import logging
import sys
import time
from collections.abc import Callable
from typing import Any

from django import db
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse, UnreadablePostError
from django.template.loader import render_to_string
from django.views.defaults import server_error

REPEAT_S = 30
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
POSTGRES_DISK_FULL = "53100"


def explained(error: BaseException | None) -> tuple[int, str] | None:
    """The status and words for an error that is no fault of the code."""
    cause = error and error.__cause__
    if (
        getattr(error, "errno", None) in NO_ROOM
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == POSTGRES_DISK_FULL
    ):
        return 507, "The disk is full. Free some space, then try again."
    if isinstance(error, db.OperationalError | db.InterfaceError | db.InternalError):
        return 503, "The database is away or cannot be written to. Try again shortly."
    if isinstance(error, UnreadablePostError):
        return 408, "The request was cut short."
    # By name, so that an installation without Redis need not import its client.
    if type(error).__module__ in ("redis.exceptions", "kombu.exceptions"):
        return 503, "Redis is away. Try again shortly."
    return None


def answer_failure(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`, which alone sees the errors of middleware too."""
    if not (found := explained(sys.exception())):
        return server_error(request)
    status, detail = found
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status, headers={"Retry-After": "2"})
    page = render_to_string("operations/unavailable.html", {"detail": detail})
    return HttpResponse(page, status=status, headers={"Retry-After": "2", "Refresh": "5"})


def refuse_unknown_host(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware. Django would refuse only the sign-in, and give no reason. Monitors may come by any name."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            if request.path not in ("/healthz", "/metrics"):
                request.get_host()
        except DisallowedHost:
            return HttpResponseBadRequest("This server is not known by that name. See TABLEWATCH_HOSTS.", "text/plain")
        return respond(request)

    return middleware


class BriefOutages(logging.Filter):
    """An outage makes each loop fail many times a second. Log that as one line, twice a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[Any, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not (record.exc_info and explained(error := record.exc_info[1])):
            return True
        place = (record.pathname, record.lineno, type(error))
        if time.monotonic() < self._quiet_until.get(place, 0):
            return False
        self._quiet_until[place] = time.monotonic() + REPEAT_S
        cause = str(error).partition("\n")[0]
        record.msg, record.args, record.exc_info = f"{record.getMessage()}: {cause}", (), None
        return True
