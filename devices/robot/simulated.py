"""An NXT brick behind a pseudo-terminal, as a paired one is behind /dev/rfcomm0. It works only when spoken to."""

import os
import select
import struct
import threading
import time
from dataclasses import dataclass

from devices.robot.poses import Angles

SET_OUTPUT, GET_OUTPUT, RESET_POSITION, BATTERY, KEEP_ALIVE = 0x04, 0x06, 0x0A, 0x0B, 0x0D
REPLY, NO_REPLY, UNKNOWN_COMMAND = 0x02, 0x80, 0xBE
MODE_ON, MODE_BRAKE, RUNNING = 0x01, 0x02, 0x20
SLEEP_AFTER_MS = 600_000

STEP_S = 0.002
DEGREES_A_SECOND_A_POWER = 8.0
STICKING_POWER = 5
DRIVEN_LAG_S, BRAKED_LAG_S, COASTING_LAG_S = 0.05, 0.015, 0.08


@dataclass
class SimulatedMotor:
    """Has inertia, and the firmware's habits: limits add up from goal to goal, and at its goal a motor coasts."""

    angle: float = 0.0
    zero: float = 0.0
    speed: float = 0.0
    goal: float = 0.0
    power: int = 0
    mode: int = 0
    regulation: int = 0
    run_state: int = 0
    limit: int = 0
    jammed: bool = False

    @property
    def powered(self) -> bool:
        return bool(self.mode & MODE_ON) and self.run_state == RUNNING and abs(self.power) > STICKING_POWER

    @property
    def count(self) -> int:
        return round(self.angle - self.zero)

    def command(self, payload: bytes) -> None:
        self.power, self.mode, self.regulation, _, self.run_state, self.limit = struct.unpack("<bBBbBI", payload)
        self.goal += self.limit if self.power > 0 else -self.limit

    def state(self) -> bytes:
        settings = self.power, self.mode, self.regulation, 0, self.run_state, self.limit
        return struct.pack("<bBBbBIiii", *settings, round(self.angle), round(self.angle), self.count)

    def run(self, seconds: float) -> None:
        while seconds > 0 and (self.powered or abs(self.speed) > 1) and not self.jammed:
            step = min(seconds, STEP_S)
            braked = self.run_state == RUNNING and self.mode & MODE_BRAKE
            lag = DRIVEN_LAG_S if self.powered else BRAKED_LAG_S if braked else COASTING_LAG_S
            self.speed += (DEGREES_A_SECOND_A_POWER * self.power * self.powered - self.speed) * step / lag
            self.angle += self.speed * step
            if self.limit and self.power and (self.angle - self.goal) * self.power >= 0:
                self.run_state = 0
            seconds -= step
        if self.run_state == RUNNING and self.power and not self.limit:
            self.goal = self.angle


class SimulatedBrick:
    def __init__(self) -> None:
        self.path = "the simulated port"
        self.battery_mv = 7900
        self.silent = False
        """Hears but doesn't answer, like a brick going out of range."""
        self.delay_s = 0.0
        """Before each answer; Bluetooth takes about 0.03."""
        self.keep_alives = 0
        self._motors = [SimulatedMotor() for _ in "ABC"]
        self._lock = threading.Lock()
        self._at = time.monotonic()
        self._line: tuple[threading.Thread, int] | None = None

    def plug(self) -> None:
        """Appear at a new `path`."""
        import tty

        ours, theirs = os.openpty()
        tty.setraw(theirs)
        self.path = os.ttyname(theirs)
        pulled, pull = os.pipe()
        thread = threading.Thread(target=self._serve, args=(ours, theirs, pulled), name="brick", daemon=True)
        self._line = thread, pull
        thread.start()

    def unplug(self) -> None:
        line, self._line = self._line, None
        if line:
            self.path = "the simulated port"
            os.write(line[1], b"x")
            line[0].join()
            os.close(line[1])

    def restart(self) -> None:
        """Off and on again: it forgets where its motors stood."""
        self.unplug()
        with self._lock:
            self._motors = [SimulatedMotor() for _ in "ABC"]
        self.plug()

    def jam(self, motor: str, jammed: bool = True) -> None:
        with self._lock:
            self._catch_up()
            stuck = self._motors["ABC".index(motor)]
            stuck.jammed, stuck.speed = jammed, 0.0

    @property
    def angles(self) -> Angles:
        with self._lock:
            self._catch_up()
            return self._motors[0].count, self._motors[1].count

    @property
    def powered(self) -> bool:
        with self._lock:
            self._catch_up()
            return any(motor.powered for motor in self._motors)

    def _serve(self, ours: int, theirs: int, pulled: int) -> None:
        heard = b""
        while pulled not in select.select([ours, pulled], [], [])[0]:
            heard += os.read(ours, 256)
            while len(heard) >= (end := 2 + int.from_bytes(heard[:2], "little")):
                request, heard = heard[2:end], heard[end:]
                answer = self._answer(request[1], request[2:])
                if not request[0] & NO_REPLY and not self.silent:
                    time.sleep(self.delay_s)
                    status = 0 if answer is not None else UNKNOWN_COMMAND
                    reply = bytes([REPLY, request[1], status]) + (answer or b"")
                    os.write(ours, struct.pack("<H", len(reply)) + reply)
        for descriptor in (ours, theirs, pulled):
            os.close(descriptor)

    def _answer(self, opcode: int, payload: bytes) -> bytes | None:
        with self._lock:
            self._catch_up()
            if opcode == SET_OUTPUT:
                self._motors[payload[0]].command(payload[1:])
                return b""
            if opcode == GET_OUTPUT:
                return payload[:1] + self._motors[payload[0]].state()
            if opcode == RESET_POSITION:
                if not payload[1]:
                    self._motors[payload[0]].zero = self._motors[payload[0]].angle
                return b""
            if opcode == BATTERY:
                return struct.pack("<H", self.battery_mv)
            if opcode == KEEP_ALIVE:
                self.keep_alives += 1
                return struct.pack("<I", SLEEP_AFTER_MS)
            return None

    def _catch_up(self) -> None:
        before, self._at = self._at, time.monotonic()
        for motor in self._motors:
            motor.run(self._at - before)
