"""An installation in either mode, whose processes and services go by name, to be killed and started again."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.installation import MANAGE, PATIENCE_S, Installation, eventually, kill_family
from tests.support.services import Service, scaled_out


class Site(Installation):
    services: dict[str, Service]
    others: dict[str, "subprocess.Popen[bytes]"]

    @property
    def parts(self) -> list[str]:
        return ["serve", *self.others, *self.services]

    def bring_up(self, name: str, *options: object, **env: str) -> None:
        """Return once it is ready. `worker 2` is a second worker."""
        if name in self.services:
            self.services[name].start()
        elif name == "serve":
            self.start()
        else:
            log = self.home / f"{name}.log"
            starts = log.read_text().count(" is running: ") if log.exists() else 0
            process = self.others[name] = self.spawn(name.split()[0], *options, log=log.name, **env)
            eventually(lambda: process.poll() is not None or log.read_text().count(" is running: ") > starts)
            assert process.poll() is None, log.read_text()

    def kill(self, name: str) -> None:
        if name in self.services:
            self.services[name].kill()
        else:
            kill_family(self.process if name == "serve" else self.others[name])

    def shut_down(self, name: str) -> int:
        process = self.others.pop(name)
        process.terminate()
        return process.wait(PATIENCE_S)


@contextmanager
def running_site(*, scaled: bool, program: Path = MANAGE, **env: str) -> Iterator[Site]:
    """Scaled out, it has one `serve`, one `worker` and one `capture`."""
    with ExitStack() as stack:
        services = stack.enter_context(scaled_out()) if scaled else None
        site = Site(stack.enter_context(tempfile.TemporaryDirectory()), **(services.env if services else {}), **env)
        site.program, site.others = program, {}
        site.services = {"postgres": services.postgres, "redis": services.redis} if services else {}
        stack.enter_context(site)
        for name in ("worker", "capture") if scaled else ():
            site.bring_up(name)
        yield site
