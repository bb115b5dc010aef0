"""A real installation in a folder of its own, driven as a user would: by its command and over HTTP."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
from websockets.sync.client import connect

from webapp.home import weights_folder

MANAGE = Path(__file__).parents[2] / "manage.py"
WEIGHTS = weights_folder()
PATIENCE_S = 90


def eventually(check, timeout=PATIENCE_S, pause=0.05):
    """The first true value of `check()`."""
    deadline = time.monotonic() + timeout
    while not (value := check()):
        assert time.monotonic() < deadline, f"{check} was still {value!r} after {timeout} s"
        time.sleep(pause)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Installation:
    def __init__(self, home, **env):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        own = {"TABLEWATCH_HOME": str(home), "TABLEWATCH_MODELS": str(WEIGHTS), "DATABASE_URL": "", "REDIS_URL": ""}
        self.env = os.environ | own | {"PYTHONUNBUFFERED": "1"} | env
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._admin = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def run(self, *arguments, check=True):
        command = [sys.executable, MANAGE, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=4 * PATIENCE_S)
        assert not check or done.returncode == 0, done.stderr
        return done

    def spawn(self, *arguments, log="server.log"):
        with (self.home / log).open("a") as output:
            command = [sys.executable, MANAGE, *map(str, arguments)]
            return subprocess.Popen(command, env=self.env, stdout=output, stderr=output, stdin=subprocess.DEVNULL)

    def start(self, command="serve", *options):
        self.process = self.spawn(command, "--port", self.port, *options)
        eventually(self._is_ready)
        return self

    def stop(self, how=signal.SIGINT):
        """Gives the server's exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()

    def _is_ready(self):
        assert self.process.poll() is None, self.log
        try:
            with socket.create_connection(("127.0.0.1", self.port)):
                return httpx.get(f"{self.url}/healthz", timeout=PATIENCE_S, verify=False).status_code == 200
        except (OSError, httpx.TransportError):
            return False

    @property
    def log(self):
        return (self.home / "server.log").read_text()

    @property
    def printed_link(self):
        return re.findall(r"http://\S+/(?:join|enter)/\S+", self.log)[-1]

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=PATIENCE_S, verify=False)

    @property
    def admin(self):
        """An HTTP client with an administrator's token."""
        if not self._admin:
            self._admin = self.client(self.run("token", "add", "admin", "--role", "administrator").stdout.strip())
        return self._admin

    def post(self, path, **body):
        answer = self.admin.post(f"/api{path}", json=body)
        assert answer.is_success, answer.text
        return answer.json()

    def get(self, path):
        return self.admin.get(f"/api{path}").raise_for_status().json()

    def token(self, role, station=""):
        return self.post("/tokens", name=role, role=role, station=station)["token"]

    def station(self, slug, kind="dice", source="", **options):
        return self.post("/stations", slug=slug, kind=kind, source=source, options=options)

    def upload(self, slug, picture, **headers):
        """Send a picture's bytes, and give the round once it has been read."""
        answer = self.admin.post(f"/api/stations/{slug}/rounds", files={"image": picture}, headers=headers)
        assert answer.status_code == 202, answer.text
        return eventually(
            lambda: (round := self.get(f"/rounds/{answer.json()['id']}"))["status"] != "pending" and round
        )

    def rounds(self, slug):
        """Oldest first."""
        return self.get(f"/stations/{slug}/rounds?limit=1000")["items"][::-1]

    def socket(self, path, token=None, **options):
        bearer = f"Bearer {token}" if token else self.admin.headers["Authorization"]
        url = f"ws://127.0.0.1:{self.port}{path}"
        return connect(
            url, additional_headers={"Authorization": bearer}, proxy=None, open_timeout=PATIENCE_S, **options
        )
