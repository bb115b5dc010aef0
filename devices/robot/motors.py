"""Driving two motors to absolute angles.

A move is a few strokes, each ended by the brick's own firmware, so a motor stops even if this process is killed.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nxt.motor import Mode, Port, RegulationMode, RunState

from devices.robot.poses import MOTORS, Angles

ARRIVED_DEGREES = 4
FINE_DEGREES = 2
SLACK_DEGREES = 2
"""A stalled motor still shivers this much."""
POLL_S = 0.015
JAM_S = 0.6
MOVE_S = 6.0
MIN_POWER, MAX_POWER = 12, 60
STROKE_SHARE = 0.75
"""At its limit the firmware lets a motor coast, so a stroke stops short."""


@dataclass(frozen=True)
class Jam:
    motor: str
    angle: int
    problem: str


class Motor:
    def __init__(self, brick: Any, name: str) -> None:
        self.name = name
        self._brick = brick
        self._port = Port[name]

    def read(self) -> tuple[int, bool]:
        """The angle, and whether a stroke is under way."""
        _, power, _, _, _, run_state, _, _, _, angle = self._brick.get_output_state(self._port)
        return angle, power != 0 and run_state is RunState.RUNNING

    def stroke(self, degrees: int) -> None:
        # The firmware adds a limit to its last goal, not to where the motor is. Running with no limit moves that
        # goal to the motor; power 1 is too weak to turn it, and the read lets the firmware take a turn in between.
        self._set(1, Mode.ON | Mode.BRAKE, RunState.RUNNING)
        self.read()
        power = min(MAX_POWER, max(MIN_POWER, abs(degrees) // 2))
        limit = max(1, round(STROKE_SHARE * abs(degrees)))
        self._set(power if degrees > 0 else -power, Mode.ON | Mode.BRAKE | Mode.REGULATED, RunState.RUNNING, limit)

    def brake(self) -> None:
        """Shorts the windings and draws no power, where a regulated brake would push back until the brick sleeps."""
        self._set(0, Mode.ON | Mode.BRAKE, RunState.RUNNING)

    def zero(self) -> None:
        self._brick.reset_motor_position(self._port, False)

    def _set(self, power: int, mode: Mode, run_state: RunState, limit: int = 0) -> None:
        regulation = RegulationMode.SPEED if Mode.REGULATED in mode else RegulationMode.IDLE
        self._brick.set_output_state(self._port, power, mode, regulation, 0, run_state, limit)


class Motors:
    def __init__(self, brick: Any) -> None:
        self._motors = [Motor(brick, name) for name in MOTORS]
        self._jams: dict[str, Jam] = {}

    @property
    def problem(self) -> str | None:
        """Stands until the motor that jammed has been driven away from there."""
        return next((jam.problem for jam in self._jams.values()), None)

    def angles(self) -> Angles:
        a, b = (motor.read()[0] for motor in self._motors)
        return a, b

    def brake(self) -> None:
        for motor in self._motors:
            motor.brake()

    def zero(self) -> None:
        for motor in self._motors:
            motor.zero()

    def drive(self, target: Angles, *, until: Callable[[], bool], finely: bool = False) -> None:
        """Return at `target`, at a jam, or as soon as `until()`, with the motors braked."""
        within = FINE_DEGREES if finely else ARRIVED_DEGREES
        trips = [_Trip(motor, angle, within) for motor, angle in zip(self._motors, target, strict=True)]
        under_way = trips
        try:
            while (under_way := [trip for trip in under_way if not trip.advance()]) and not until():
                time.sleep(POLL_S)
        finally:
            self.brake()
        for trip in trips:
            name = trip.motor.name
            if trip.jam:
                self._jams[name] = trip.jam
            elif name in self._jams and abs(trip.angle - self._jams[name].angle) > ARRIVED_DEGREES:
                del self._jams[name]


class _Trip:
    """One motor's way to its target: stroke, brake, wait for rest, and again."""

    def __init__(self, motor: Motor, target: int, within: int) -> None:
        self.motor = motor
        self.angle = motor.read()[0]
        self.jam: Jam | None = None
        self._target = target
        self._within = within
        self._braked = True
        self._progress = self.angle, time.monotonic()
        self._deadline = time.monotonic() + MOVE_S

    def advance(self) -> bool:
        """True once it is over."""
        now = time.monotonic()
        angle, running = self.motor.read()
        resting, self.angle = angle == self.angle, angle
        if now > self._deadline:
            return self._give_up("doesn't settle. Check its gears.")
        if running:
            if abs(angle - self._progress[0]) > SLACK_DEGREES:
                self._progress = angle, now
            elif now - self._progress[1] > JAM_S:
                return self._give_up("is jammed or unplugged. Free its fingers.")
        elif not self._braked:
            self.motor.brake()
            self._braked = True
        elif resting:
            if abs(self._target - angle) <= self._within:
                return True
            self.motor.stroke(self._target - angle)
            self._braked, self._progress = False, (angle, time.monotonic())
        return False

    def _give_up(self, why: str) -> bool:
        self.motor.brake()
        self.jam = Jam(self.motor.name, self.angle, f"The robot's motor {self.motor.name} {why}")
        return True
