"""The process in which jobs run: apart and niced, so that training never slows a round.

It is a plain subprocess, since a Celery pool's daemons may not have `multiprocessing` children. It reads a job's id
from a line of its input, and answers with a line when that job has ended.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import django
import psutil

IDLE_S = 60.0
BEAT_S = 2.0
NICENESS = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # Only Windows has the class.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Child:
    """Starts the process when a job comes, and ends it when none has come for a while."""

    def __init__(self) -> None:
        self.closed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = threading.Lock()
        self._idle = threading.Timer(IDLE_S, self._retire)

    def run(self, job_id: int, go_on: Callable[[], bool]) -> None:
        """Return when the job or the process has ended. `go_on` is asked every few seconds whether to wait."""
        with self._busy:
            self._idle.cancel()
            if not self._process or self._process.poll() is not None:
                self._end()
                self._process = _start()
            asking = threading.Thread(target=_ask, args=[self._process, job_id], daemon=True)
            asking.start()
            try:
                asking.join(BEAT_S)
                while asking.is_alive() and go_on():
                    asking.join(BEAT_S)
            finally:
                if asking.is_alive():
                    self._end()
                self._idle = threading.Timer(IDLE_S, self._retire)
                self._idle.daemon = True
                self._idle.start()

    def close(self) -> None:
        self.closed = True
        if process := self._process:
            process.kill()
            process.wait()

    def _retire(self) -> None:
        with self._busy:
            self._end()

    def _end(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
            self._process = None


def _start() -> "subprocess.Popen[bytes]":
    path = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        env=os.environ | ONE_THREAD | {"PYTHONPATH": path},
    )


def _ask(process: "subprocess.Popen[bytes]", job_id: int) -> None:
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(b"%d\n" % job_id)
        if process.stdout.readline():
            return
    except (OSError, ValueError):
        pass  # It has died, or been ended: the job's row says how far it got.
    process.wait()


def _die_with(parent: psutil.Process) -> None:
    while parent.is_running():
        time.sleep(1)
    os._exit(1)


def _serve(parent: psutil.Process) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    psutil.Process().nice(NICENESS)
    threading.Thread(target=_die_with, args=[parent], daemon=True).start()
    # What a library prints must not be taken for an answer.
    answers = os.dup(1)
    os.dup2(2, 1)

    django.setup()
    from django.db import close_old_connections

    from webapp.learning.jobs import job_run
    from webapp.learning.models import Job

    for line in sys.stdin:
        close_old_connections()
        job_run(Job.objects.get(pk=int(line)))
        os.write(answers, b"\n")


child = Child()

if __name__ == "__main__":
    _serve(psutil.Process(int(sys.argv[1])))
