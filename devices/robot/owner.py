"""The one thread that talks to a robot, so that nobody else ever waits for it."""

import atexit
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from devices.robot import poses
from devices.robot.link import RobotError, connect
from devices.robot.poses import Angles, Targets
from devices.robot.simulated import SimulatedBrick
from devices.robot.sources import SIMULATED

if TYPE_CHECKING:
    from devices.robot.motors import Motors

CHECK_S = 2.0
FIRST_RETRY_S = 0.25
LAST_RETRY_S = 4.0
STOP_WAIT_S = 3.0
LOW_BATTERY_MV = 6500
MAX_JOG_DEGREES = 90

RESTARTED = "The robot was switched off with its hand open. Close the hand on the calibration page and set its zero."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Status:
    connected: bool = False
    pose: str | None = None
    """The move at whose target the motors stand."""
    moving: bool = False
    angles: Angles | None = None
    battery_mv: int | None = None
    problem: str | None = None
    """None while all is well, and until the first attempt to connect has ended."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


class RobotOwner:
    def __init__(
        self, source: str, targets: Targets = poses.DEFAULT_TARGETS, on_change: Callable[[Status], None] | None = None
    ) -> None:
        self._source = source.strip()
        self._targets = targets
        self._on_change = on_change
        self.simulator = SimulatedBrick() if self._source in SIMULATED else None
        self.status = Status()
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="robot", daemon=True)
        self._stopping = False
        self._wish: str | Angles | None = None
        """A move, or the angles of a jog."""
        self._goal: Angles | None = None
        """Where the latest jog is heading, so that quick taps add up."""
        self._zero_wanted = False
        self._last_angles: Angles = (0, 0)
        self._zero_lost = False

    def start(self) -> None:
        if self.simulator:
            self.simulator.jam("A", self._source.endswith("?jammed"))
            self.simulator.plug()
        atexit.register(self.stop)
        self._thread.start()

    def stop(self) -> None:
        atexit.unregister(self.stop)
        with self._changed:
            self._stopping = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join(STOP_WAIT_S)
        if self.simulator:
            self.simulator.unplug()

    def show(self, move: str) -> None:
        """A move asked for while the robot is away is dropped: made later, it would answer the wrong round."""
        if move not in self._targets:
            raise ValueError(f"{move!r} is not a move.")
        with self._changed:
            self._wish, self._goal = move, None
            self._changed.notify()

    def jog(self, motor: str, degrees: int) -> None:
        if motor not in poses.MOTORS or abs(degrees) > MAX_JOG_DEGREES:
            raise ValueError(f"Jog motor A or B by at most {MAX_JOG_DEGREES} degrees.")
        with self._changed:
            a, b = self._goal or self._last_angles
            goal = (a + degrees, b) if motor == "A" else (a, b + degrees)
            if poses.apart(goal, (0, 0)) > poses.MAX_DEGREES:
                raise ValueError(f"A motor stays within {poses.MAX_DEGREES} degrees of its zero.")
            self._wish = self._goal = goal
            self._changed.notify()

    def zero(self) -> None:
        with self._changed:
            self._zero_wanted, self._wish, self._goal = True, None, (0, 0)
            self._changed.notify()

    def set_targets(self, targets: Targets) -> None:
        with self._changed:
            self._targets = targets
            self._changed.notify()

    def _run(self) -> None:
        pause = FIRST_RETRY_S
        while not self._stopping:
            try:
                self._attend()
                break
            except RobotError as error:
                problem = str(error)
            except Exception:  # nxt-python passes on whatever its three transports raise.
                logger.debug("The link to the robot failed.", exc_info=True)
                problem = "The robot doesn't answer. Check its power and its cable or Bluetooth."
            pause = FIRST_RETRY_S if self.status.connected else min(2 * pause, LAST_RETRY_S)
            self._publish(Status(problem=problem))
            with self._changed:
                self._changed.wait_for(lambda: self._stopping, pause)
                self._wish, self._goal, self._zero_wanted = None, None, False
        self._publish(Status())

    def _attend(self) -> None:
        brick = connect(self.simulator.path if self.simulator else self._source.removeprefix("nxt:"))
        try:
            from devices.robot.motors import Motors  # nxt-python is an extra; `connect` has shown that it is there.

            motors = Motors(brick)
            motors.brake()
            # A brick counts from zero wherever its motors stand when it is switched on.
            was_open = poses.apart(self._last_angles, (0, 0)) > poses.POSE_TOLERANCE_DEGREES
            self._zero_lost |= was_open and motors.angles() == (0, 0)
            while not self._stopping:
                self._check(brick, motors)
                self._obey(motors)
            if not self._zero_lost and not motors.problem:
                motors.drive((0, 0), until=lambda: False)
        finally:
            with suppress(Exception):
                brick.close()

    def _check(self, brick: Any, motors: "Motors") -> None:
        brick.keep_alive()
        battery = brick.get_battery_level()
        angles = self._last_angles = motors.angles()
        low = "The robot's battery is low. Charge or change it." if battery < LOW_BATTERY_MV else None
        pose = None if self._zero_lost else poses.pose_at(angles, self._targets)
        problem = RESTARTED if self._zero_lost else motors.problem or low
        self._publish(Status(True, pose, False, angles, battery, problem))

    def _obey(self, motors: "Motors") -> None:
        with self._changed:
            if not self._called():
                self._goal = None
                self._changed.wait(CHECK_S)
            wish, zero = self._wish, self._zero_wanted
            self._wish, self._zero_wanted = None, False
        if zero:
            motors.zero()
            self._zero_lost = False
        if isinstance(wish, tuple):
            self._drive(motors, wish, finely=True)
        elif wish and not self._zero_lost:
            self._drive(motors, self._targets[wish])

    def _called(self) -> bool:
        return self._stopping or self._zero_wanted or self._wish is not None

    def _drive(self, motors: "Motors", target: Angles, *, finely: bool = False) -> None:
        self._publish(replace(self.status, pose=None, moving=True))
        # If the link breaks on the way, the hand counts as open.
        self._last_angles = max(self._last_angles, target, key=lambda angles: poses.apart(angles, (0, 0)))
        motors.drive(target, until=self._called, finely=finely)

    def _publish(self, status: Status) -> None:
        before, self.status = self.status, status
        if status.problem and status.problem != before.problem:
            logger.warning("%s: %s", self._source, status.problem)
        if self._on_change and status != before:
            try:
                self._on_change(status)
            except Exception:
                logger.exception("The robot's status could not be passed on.")
