"""Each process reports itself every few seconds, and so notices what fails around it: database, Redis, disk, clock."""

import logging
import os
import secrets
import shutil
import socket
import threading
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

import psutil
from django.conf import settings
from django.db import DatabaseError, close_old_connections
from django.db.models.functions import Now
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.crypto import salted_hmac

from webapp.background import redis
from webapp.operations import outages
from webapp.operations.models import Process
from webapp.rounds.spool import spool
from webapp.stations.alerts import alert_raise

log = logging.getLogger(__name__)

BEAT_S = 2.0
CLOCK_STEP_S = 2.0
DISK_REMINDER_S = 3600
WHY = {"database": "The database could not be reached or written to.", "redis": "Redis could not be reached."}


class Pulse:
    def __init__(self, roles: list[str]) -> None:
        self.id, self.roles, self.host = secrets.token_hex(16), roles, socket.gethostname()
        self._away_since: dict[str, datetime] = {}
        self._clock_offset = _clock_offset()
        self._redis_run = ""
        self._remind_at = 0.0
        self._beat_at = timezone.now()

    def beat(self) -> None:
        redis_is_here = not settings.REDIS_URL or self._feel_redis()
        try:
            free_bytes = shutil.disk_usage(settings.HOME).free
            self._report(free_bytes)
            for what in ("database", "redis") if redis_is_here else ("database",):
                if since := self._away_since.get(what):
                    outages.outage_record(what, since, WHY[what])
                    del self._away_since[what]
            self._watch_clock()
            self._watch_disk(free_bytes)
        except DatabaseError:
            self._away_since.setdefault("database", self._beat_at)
            raise
        finally:
            self._beat_at = timezone.now()

    def _report(self, free_bytes: int) -> None:
        state = {
            "host": self.host,
            "pid": os.getpid(),
            "roles": self.roles,
            "heard_at": Now(),
            "own_time": timezone.now(),
            "free_bytes": free_bytes,
            "memory_bytes": psutil.Process().memory_info().rss,
            "spooled": len(spool.waiting()) if "capture" in self.roles else 0,
            "secret_mark": salted_hmac(__name__, "mark").hexdigest()[:8],
        }
        if not Process.objects.filter(pk=self.id).update(**state):
            Process.objects.create(id=self.id, **state)

    def _feel_redis(self) -> bool:
        """A restart may fall between two beats, but it changes the server's `run_id`."""
        try:
            info: Any = redis().info("server")
        except Exception:
            log.warning("Redis is away", exc_info=True)
            self._away_since.setdefault("redis", self._beat_at)
            return False
        if self._redis_run not in ("", run := str(info.get("run_id"))):
            self._away_since.setdefault("redis", self._beat_at)
        self._redis_run = run
        return True

    def _watch_clock(self) -> None:
        offset = _clock_offset()
        if abs(offset - self._clock_offset) > CLOCK_STEP_S:
            outages.clock_step_record(self.host, offset - self._clock_offset)
        self._clock_offset = offset

    def _watch_disk(self, free_bytes: int) -> None:
        if free_bytes < settings.LEAST_FREE_BYTES and time.monotonic() > self._remind_at:
            alert_raise(None, "disk", f"The disk of {self.host} is low: {filesizeformat(free_bytes)} are free.")
            self._remind_at = time.monotonic() + DISK_REMINDER_S


def _clock_offset() -> float:
    return time.time() - time.monotonic()


def run_pulse(stopping: threading.Event, roles: list[str]) -> None:
    pulse = Pulse(roles)
    while not stopping.is_set():
        try:
            pulse.beat()
            if not settings.REDIS_URL:
                # Only one process may run, so any other is dead.
                for process in Process.objects.exclude(pk=pulse.id):
                    outages.process_lose(process)
        except Exception:
            log.exception("Could not report to the database")
            close_old_connections()
        stopping.wait(BEAT_S)
    with suppress(DatabaseError):
        Process.objects.filter(pk=pulse.id).delete()
