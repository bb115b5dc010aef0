"""Reaching a brick through nxt-python, with a time limit on every answer."""

import os
import select
import struct
from typing import Any

ANSWER_S = 1.0


class RobotError(Exception):
    """The message is fit to show to an operator."""


def connect(address: str) -> Any:
    """The `nxt.brick.Brick` at `usb`, `bluetooth`, `bluetooth:ADDRESS` or a serial port's path."""
    try:
        import nxt.brick
    except ImportError:
        raise RobotError("The robot's driver is not installed: pip install nxt-python.") from None
    if address == "usb":
        return _by_usb()
    if address.startswith("bluetooth"):
        return _by_bluetooth(address.partition(":")[2] or None)
    return nxt.brick.Brick(SerialLine(address))


class SerialLine:
    """In place of nxt-python's own, which waits for ever on a silent brick and takes half a reply for a whole one."""

    def __init__(self, path: str) -> None:
        import tty

        try:
            # Without O_NOCTTY the port could become a service's terminal, and a lost brick would hang the service up.
            self._port = os.open(path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        except PermissionError:
            raise RobotError(f"This user may not use {path}. Add it to the dialout group.") from None
        except OSError:
            raise RobotError(f"There is no robot at {path}. Switch the brick on and check its pairing.") from None
        if not os.isatty(self._port):
            self.close()
            raise RobotError(f"{path} is not a serial port.")
        tty.setraw(self._port)  # Also drops what an earlier connection left unread.

    def send(self, message: bytes) -> None:
        # A Bluetooth port takes nothing until its radio has connected.
        select.select([], [self._port], [], 5 * ANSWER_S)
        os.write(self._port, struct.pack("<H", len(message)) + message)

    def recv(self) -> bytes:
        return self._read(struct.unpack("<H", self._read(2))[0])

    def close(self) -> None:
        os.close(self._port)

    def _read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            if not select.select([self._port], [], [], ANSWER_S)[0]:
                raise TimeoutError
            if not (more := os.read(self._port, count - len(data))):
                raise ConnectionResetError
            data += more
        return data


def _by_usb() -> Any:
    """pyusb gives each transfer a second."""
    import nxt.locator
    import usb.core

    try:
        return nxt.locator.find(backends=["usb"], config=None)
    except usb.core.NoBackendError:
        raise RobotError("The robot needs the libusb library, which is not installed.") from None
    except nxt.locator.BrickNotFoundError:
        raise RobotError("No robot is on USB. Switch the brick on and check its cable.") from None
    except usb.core.USBError:
        raise RobotError("The robot's USB port won't open. Add its udev rule, or close what is using it.") from None


def _by_bluetooth(host: str | None) -> Any:
    import nxt.backend.bluetooth

    if (backend := nxt.backend.bluetooth.get_backend()) is None:
        raise RobotError("Bluetooth needs PyBluez, which is not installed. Or use a port like nxt:/dev/rfcomm0.")
    # Not through the locator, which questions the brick before a time limit can be set.
    for brick in backend.find(host=host, name=None if host else "NXT"):
        brick._sock._sock.settimeout(ANSWER_S)
        return brick
    raise RobotError("No robot answers by Bluetooth. Switch the brick on and check its pairing.")
