"""A real installation in a folder of its own, driven as a user would: by its command and over HTTP."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx
import psutil
from websockets.sync.client import ClientConnection, connect

from webapp.home import weights_folder

MANAGE = Path(__file__).parents[2] / "manage.py"
INSTALLED = os.environ.get("TABLEWATCH_COMMAND")
"""An installed `tablewatch`, to try in place of the checkout."""
WEIGHTS = weights_folder()
PATIENCE_S = 90

T = TypeVar("T")


def eventually(check: Callable[[], T | None], timeout: float = PATIENCE_S, pause: float = 0.05) -> T:
    """The first true value of `check()`."""
    deadline = time.monotonic() + timeout
    while not (value := check()):
        assert time.monotonic() < deadline, f"{check} was still {value!r} after {timeout} s"
        time.sleep(pause)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def kill_family(process: "subprocess.Popen[bytes]") -> None:
    """kill -9 of a process and its children, as when their machine loses power."""
    if process.poll() is not None:
        return
    process.send_signal(signal.SIGSTOP)
    children = psutil.Process(process.pid).children(recursive=True)
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()
    process.kill()
    process.wait()
    for child in children:
        with suppress(psutil.NoSuchProcess):
            while child.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)


class Installation:
    program = MANAGE
    process: "subprocess.Popen[bytes]"

    def __init__(self, home: Path | str, **env: str) -> None:
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        own = {"TABLEWATCH_HOME": str(home), "TABLEWATCH_MODELS": str(WEIGHTS), "DATABASE_URL": "", "REDIS_URL": ""}
        self.env = os.environ | own | {"PYTHONUNBUFFERED": "1"} | env
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._admin: httpx.Client | None = None
        self._spawned: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        """Stops the server, and ends whatever else was spawned."""
        try:
            self.stop()
        finally:
            for process in self._spawned:
                kill_family(process)

    def run(self, *arguments: object, check: bool = True) -> "subprocess.CompletedProcess[str]":
        command = self._command(arguments)
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=4 * PATIENCE_S)
        assert not check or done.returncode == 0, done.stderr
        return done

    def spawn(self, *arguments: object, log: str = "server.log", **env: str) -> "subprocess.Popen[bytes]":
        with (self.home / log).open("a") as output:
            command = self._command(arguments)
            self._spawned.append(
                subprocess.Popen(command, env=self.env | env, stdout=output, stderr=output, stdin=subprocess.DEVNULL)
            )
        return self._spawned[-1]

    def start(self, command: str = "serve", *options: object) -> Self:
        self.process = self.spawn(command, "--port", self.port, *options)
        eventually(self._is_ready)
        return self

    def stop(self, how: signal.Signals = signal.SIGINT) -> int:
        """Gives the server's exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()

    def _command(self, arguments: tuple[object, ...]) -> list[str]:
        program = [INSTALLED] if INSTALLED and self.program == MANAGE else [sys.executable, self.program]
        return list(map(str, [*program, *arguments]))

    def _is_ready(self) -> bool:
        assert self.process.poll() is None, self.log
        try:
            with socket.create_connection(("127.0.0.1", self.port)):
                return httpx.get(f"{self.url}/healthz", timeout=PATIENCE_S, verify=False).status_code == 200
        except (OSError, httpx.TransportError):
            return False

    @property
    def log(self) -> str:
        return (self.home / "server.log").read_text()

    @property
    def printed_link(self) -> str:
        return str(re.findall(r"https?://\S+/(?:join|enter)/\S+", self.log)[-1])

    def client(self, token: str | None = None) -> httpx.Client:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=PATIENCE_S, verify=False)

    @property
    def admin(self) -> httpx.Client:
        """An HTTP client with an administrator's token."""
        if not self._admin:
            self._admin = self.client(self.run("token", "add", "admin", "--role", "administrator").stdout.strip())
        return self._admin

    def post(self, path: str, **body: Any) -> Any:
        answer = self.admin.post(f"/api{path}", json=body)
        assert answer.is_success, answer.text
        return answer.json()

    def get(self, path: str) -> Any:
        return self.admin.get(f"/api{path}").raise_for_status().json()

    def token(self, role: str, station: str = "") -> str:
        return str(self.post("/tokens", name=role, role=role, station=station)["token"])

    def station(self, slug: str, kind: str = "dice", source: str = "", **options: Any) -> Any:
        return self.post("/stations", slug=slug, kind=kind, source=source, options=options)

    def upload(self, slug: str, picture: bytes, **headers: str) -> Any:
        """Send a picture's bytes, and give the round once it has been read."""
        answer = self.admin.post(f"/api/stations/{slug}/rounds", files={"image": picture}, headers=headers)
        assert answer.status_code == 202, answer.text
        return eventually(
            lambda: (round := self.get(f"/rounds/{answer.json()['id']}"))["status"] != "pending" and round
        )

    def rounds(self, slug: str) -> Any:
        """Oldest first."""
        return self.get(f"/stations/{slug}/rounds?limit=1000")["items"][::-1]

    def socket(self, path: str, token: str | None = None, **options: Any) -> ClientConnection:
        bearer = f"Bearer {token}" if token else self.admin.headers["Authorization"]
        url = self.url.replace("http", "ws", 1) + path
        return connect(
            url, additional_headers={"Authorization": bearer}, proxy=None, open_timeout=PATIENCE_S, **options
        )
