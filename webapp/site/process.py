"""What `serve`, `worker` and `capture` have in common: threads that start together and stop in order."""

import gc
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import cv2
from django.utils.module_loading import autodiscover_modules

from webapp.operations.pulse import run_pulse
from webapp.site.parts import parts

STOP_WAIT_S = 3
SWITCH_S = 0.001
"""A round passes through several threads, and Python would let each wait 5 ms for its turn."""

Loop = Callable[[threading.Event], None]
"""Runs until the event is set."""


@contextmanager
def running(roles: list[str], *loops: Loop) -> Iterator[None]:
    """Run the loops beside the body, until it ends or the process is told to stop."""
    cv2.setNumThreads(1)  # Tables already run side by side, and OpenCV's idle threads spin.
    sys.setswitchinterval(SWITCH_S)
    autodiscover_modules("tasks")
    gc.freeze()  # Or the collector would stop every thread for a tenth of a second, to search the imported modules.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stopping = threading.Event()
    threads = [threading.Thread(target=loop, args=[stopping], daemon=True) for loop in loops]
    threads.append(threading.Thread(target=run_pulse, args=[stopping, roles], daemon=True))
    for thread in threads:
        thread.start()
    with suppress(KeyboardInterrupt):
        yield
    stopping.set()
    for thread in threads:
        thread.join(STOP_WAIT_S)
    for shut_down in parts("shutdown", "shut_down"):
        shut_down()
