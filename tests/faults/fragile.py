"""The `tablewatch` command, with a decoder that one marked picture kills outright, as a bug in C code would."""

import os
import signal
import threading
import time

from engine import pictures
from webapp.cli import main

POISON = b"poison"


def poisoned(jpeg):
    """The same picture, with the mark in a comment."""
    return jpeg[:2] + b"\xff\xfe" + (len(POISON) + 2).to_bytes(2) + POISON + jpeg[2:]


def decode(data, sound=pictures.decode):
    if data[6:].startswith(POISON):
        os.kill(os.getpid(), signal.SIGKILL)
    return sound(data)


if __name__ == "__main__":
    pictures.decode = decode
    if "FAKETIME_TIMESTAMP_FILE" in os.environ:
        time.sleep = threading.Event().wait  # libfaketime 0.9.10 fails Python's sleep with EINVAL.
    main()
