"""Every roll that a camera catches passes through a file, and waits there for as long as the database is away.

So a camera's thread never waits for the database, and a process that dies leaves its catches to the next.
"""

import logging
import os
import threading
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, IntegrityError, InterfaceError, close_old_connections

from webapp.home import write_private
from webapp.rounds.catches import Catch, catch_record
from webapp.stations.alerts import alert_raise

log = logging.getLogger(__name__)

RETRY_S = 1.0
MOST_IN_MEMORY = 2000


class Spool:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._unwritten: dict[Path, Catch] = {}
        self._flushed: set[Path] = set()
        self._arrived = threading.Event()

    def put(self, catch: Catch) -> None:
        path = self.folder / f"{catch.name}.json"
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            # Flushed only if it has to wait: usually the database has it a moment later.
            write_private(path, catch.model_dump_json().encode(), flush=False)
        except OSError:
            if len(self._unwritten) >= MOST_IN_MEMORY:
                raise
            log.warning("station=%s keeps a roll in memory", catch.tenure.slug, exc_info=True)
            self._unwritten[path] = catch
        self._arrived.set()

    def waiting(self) -> list[Path]:
        return sorted({*self.folder.glob("*.json"), *self._unwritten.copy()})

    def drain(self) -> None:
        """Record what waits, in order. Processes that share the folder may do this at once."""
        for path in self.waiting():
            try:
                catch_record(self._unwritten.get(path) or Catch.model_validate_json(path.read_bytes()))
            except FileNotFoundError:
                continue
            except Exception as error:
                if isinstance(error, DatabaseError | InterfaceError) and not isinstance(error, IntegrityError):
                    raise
                self._set_aside(path)
            self._unwritten.pop(path, None)
            path.unlink(missing_ok=True)
        self._flushed.clear()

    def run(self, stopping: threading.Event) -> None:
        while True:
            is_last = stopping.is_set()
            self._arrived.clear()
            try:
                self.drain()
            except Exception:
                log.exception("Rolls are waiting in %s", self.folder)
                close_old_connections()
                self._flush()
            if is_last:
                return
            self._arrived.wait(RETRY_S)

    def wake(self) -> None:
        self._arrived.set()

    def _flush(self) -> None:
        for path in set(self.waiting()) - self._flushed:
            with suppress(OSError), path.open("rb+") as file:
                os.fsync(file.fileno())
                self._flushed.add(path)

    def _set_aside(self, path: Path) -> None:
        """One that can never be recorded must not hold up the rest."""
        log.exception("The roll in %s cannot be recorded", path)
        aside = path.with_suffix(".failed")
        alert_raise(None, "spool", f"A caught roll could not be recorded. It is kept as {aside}; the log says why.")
        with suppress(FileNotFoundError):
            path.replace(aside)


spool = Spool(settings.HOME / "spool")
