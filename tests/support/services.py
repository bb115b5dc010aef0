"""Real PostgreSQL and Redis, on loopback and in temporary folders.

Use: `with scaled_out() as services, Installation(home, **services.env) as site:`
"""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psycopg
import pytest
import redis

from tests.support.installation import PATIENCE_S, eventually, free_port, kill_family


def installed(name: str, pattern: str) -> str:
    """The path of a program or library: on the PATH, or where Debian puts it. CI must have it; elsewhere tests skip."""
    if found := shutil.which(name) or max(Path("/").glob(pattern), default=None):
        return str(found)
    if os.environ.get("CI"):
        raise FileNotFoundError(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


class Service(ABC):
    """Can be stopped or killed, and started again on the same port and files."""

    stop_signal = signal.SIGTERM
    process: "subprocess.Popen[bytes]"

    def __init__(self) -> None:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="tablewatch-service-"))

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> Self:
        with (self.folder / "log").open("a") as log:
            self.process = self._spawn(stdout=log, stderr=log, stdin=subprocess.DEVNULL, cwd=self.folder)
        eventually(self._is_ready)
        return self

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.wait(PATIENCE_S)

    def kill(self) -> None:
        kill_family(self.process)

    def _is_ready(self) -> bool:
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            self._ping()
        except (psycopg.OperationalError, redis.ConnectionError):
            return False
        return True

    @abstractmethod
    def _spawn(self, **options: Any) -> "subprocess.Popen[bytes]": ...

    @abstractmethod
    def _ping(self) -> None: ...


class Postgres(Service):
    stop_signal = signal.SIGINT  # SIGTERM would wait for the clients to leave.

    def __init__(self) -> None:
        self._programs = Path(installed("initdb", "usr/lib/postgresql/*/bin/initdb")).resolve().parent
        super().__init__()
        self.url = f"postgres://tablewatch@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        options = ["--username=tablewatch", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        command = [str(self._programs / "initdb"), *options, "data"]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL)

    def new_database(self) -> str:
        """The URL of an empty database."""
        name = f"tablewatch_{secrets.token_hex(4)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name

    def _spawn(self, **options: Any) -> "subprocess.Popen[bytes]":
        command = [str(self._programs / "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return subprocess.Popen(command, user=self._user, **options)

    def _ping(self) -> None:
        psycopg.connect(self.url).close()


class Redis(Service):
    """Keeps nothing over a restart."""

    def __init__(self) -> None:
        self._program = installed("redis-server", "usr/bin/redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def _spawn(self, **options: Any) -> "subprocess.Popen[bytes]":
        command = [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return subprocess.Popen(command, **options)

    def _ping(self) -> None:
        with redis.Redis.from_url(self.url) as client:
            client.ping()


@dataclass(frozen=True)
class Services:
    postgres: Postgres
    redis: Redis
    env: dict[str, str]
    """`DATABASE_URL`, of an empty database, and `REDIS_URL`."""


@contextmanager
def scaled_out() -> Iterator[Services]:
    with Postgres() as postgres, Redis() as broker:
        yield Services(postgres, broker, {"DATABASE_URL": postgres.new_database(), "REDIS_URL": broker.url})
