import signal
import subprocess
import sys
import time
from itertools import permutations
from types import SimpleNamespace

import nxt.backend.devfile
import pytest
import usb.core
from nxt.motor import Mode, Port, RegulationMode, RunState

from devices.robot import link, owner, poses
from devices.robot.owner import RobotOwner
from devices.robot.simulated import SimulatedBrick
from devices.robot.sources import check_source


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(owner, "CHECK_S", 0.05)
    monkeypatch.setattr(owner, "LAST_RETRY_S", 0.1)
    robots = []

    def start(source="sim:nxt", **options):
        robots.append(robot := RobotOwner(source, **options))
        robot.start()
        eventually(lambda: robot.status.connected or robot.status.problem)
        return robot

    yield start
    for robot in robots:
        robot.stop()


@pytest.fixture
def brick():
    brick = SimulatedBrick()
    brick.plug()
    yield brick
    brick.unplug()


def show(robot, move):
    robot.show(move)
    eventually(lambda: robot.status.pose == move)


def test_every_pose_is_reached_from_every_other_without_drift(start):
    robot = start()
    for move in [move for pair in permutations(poses.DEFAULT_TARGETS, 2) for move in pair]:
        show(robot, move)
        assert poses.apart(robot.simulator.angles, poses.DEFAULT_TARGETS[move]) <= 5
        assert not robot.simulator.powered
    assert robot.status.problem is None


def test_a_link_as_slow_as_bluetooth_still_lands_on_the_target(start):
    robot = start(targets={"rock": (0, 0), "paper": (-200, 60), "scissors": (-200, 0)})
    robot.simulator.delay_s = 0.03
    show(robot, "paper")
    assert poses.apart(robot.simulator.angles, (-200, 60)) <= 5


def test_the_newest_wish_wins_and_changes_are_told(start):
    told = []
    robot = start(on_change=told.append)
    robot.show("paper")
    eventually(lambda: any(status.moving for status in told))
    show(robot, "scissors")
    eventually(lambda: told[-1].pose == "scissors")
    assert told[0].as_json()["pose"] == "rock"


def test_a_jam_cuts_the_power_and_is_reported_until_that_motor_turns_again(start):
    robot = start("sim:nxt?jammed")
    robot.show("paper")
    eventually(lambda: robot.status.problem)
    assert "motor A is jammed" in robot.status.problem
    assert (robot.status.connected, robot.status.pose, robot.simulator.powered) == (True, None, False)
    show(robot, "rock")
    assert "jammed" in robot.status.problem
    robot.simulator.jam("A", False)
    show(robot, "paper")
    assert robot.status.problem is None


def test_a_pulled_cable_is_reported_and_the_robot_comes_back_without_making_stale_moves(start):
    robot = start()
    show(robot, "scissors")
    robot.simulator.unplug()
    eventually(lambda: not robot.status.connected)
    assert robot.status.problem
    robot.show("paper")
    eventually(lambda: robot._wish is None)
    robot.simulator.plug()
    eventually(lambda: robot.status.connected)
    assert (robot.status.pose, robot.status.problem) == ("scissors", None)
    show(robot, "rock")


def test_a_silent_brick_times_out(start):
    robot = start()
    robot.simulator.silent = True
    eventually(lambda: "doesn't answer" in (robot.status.problem or ""))
    robot.simulator.silent = False
    eventually(lambda: robot.status.connected)


def test_a_brick_restarted_with_the_hand_open_makes_no_move_until_it_is_zeroed(start):
    robot = start()
    show(robot, "paper")
    robot.simulator.restart()
    eventually(lambda: robot.status.problem == owner.RESTARTED)
    robot.show("scissors")
    seen = robot.simulator.keep_alives
    eventually(lambda: robot.simulator.keep_alives > seen + 2)
    assert (robot.simulator.angles, robot.status.pose) == ((0, 0), None)
    robot.zero()
    show(robot, "scissors")


def test_jogs_add_up_and_become_a_target(start):
    robot = start()
    robot.jog("B", -20)
    robot.jog("B", -20)
    eventually(lambda: poses.apart(robot.status.angles, (0, -40)) <= 2 and not robot.status.moving)
    robot.set_targets(poses.parse_targets({**poses.DEFAULT_TARGETS, "paper": list(robot.status.angles)}))
    eventually(lambda: robot.status.pose == "paper")
    robot.zero()
    eventually(lambda: robot.status.angles == (0, 0))
    with pytest.raises(ValueError, match="at most 90"):
        robot.jog("A", 500)


def test_a_low_battery_is_a_problem_but_the_robot_plays_on(start):
    robot = start()
    robot.simulator.battery_mv = 6200
    eventually(lambda: robot.status.battery_mv == 6200)
    assert "battery is low" in robot.status.problem
    show(robot, "paper")


def test_stopping_closes_the_hand(start, brick):
    robot = start(f"nxt:{brick.path}")
    show(robot, "paper")
    robot.stop()
    eventually(lambda: not robot.status.connected)
    assert poses.pose_at(brick.angles, poses.DEFAULT_TARGETS) == "rock"
    assert not brick.powered


def test_the_motors_stop_by_themselves_when_the_process_is_killed(brick):
    program = (
        "import sys; from devices.robot.owner import RobotOwner;"
        "robot = RobotOwner(sys.argv[1], {'paper': (1000, 1000)}); robot.start(); robot.show('paper'); input()"
    )
    with subprocess.Popen([sys.executable, "-c", program, f"nxt:{brick.path}"], stdin=subprocess.PIPE) as process:
        eventually(lambda: brick.powered)
        process.send_signal(signal.SIGKILL)
    eventually(lambda: not brick.powered)
    assert 100 < max(brick.angles) < 1010


def test_the_simulated_brick_answers_the_librarys_own_transport_and_adds_limits_up(brick):
    with nxt.backend.devfile.DevFileSock(brick.path).connect() as real:
        assert (real.get_battery_level(), real.keep_alive()) == (7900, 600_000)
        for _ in range(2):
            real.set_output_state(Port.B, 20, Mode.ON, RegulationMode.IDLE, 0, RunState.RUNNING, 30)
            eventually(lambda: real.get_output_state(Port.B)[5] is RunState.IDLE)
        assert 60 <= real.get_motor(Port.B).get_tacho().rotation_count < 80


@pytest.mark.parametrize(
    ("fault", "words"),
    [(None, "No robot is on USB"), (usb.core.NoBackendError(), "libusb"), (usb.core.USBError("denied"), "udev")],
)
def test_usb_faults_are_put_in_plain_words(monkeypatch, fault, words):
    def find(**_):
        if fault:
            raise fault
        return []

    monkeypatch.setattr(usb.core, "find", find)
    with pytest.raises(link.RobotError, match=words):
        link.connect("usb")


def test_bluetooth_goes_to_the_named_brick_with_a_time_limit(monkeypatch):
    calls = []
    radio = SimpleNamespace(connect=calls.append, settimeout=calls.append, close=lambda: None)
    pybluez = SimpleNamespace(RFCOMM=3, BluetoothSocket=lambda _: radio, BluetoothError=OSError)
    monkeypatch.setitem(sys.modules, "bluetooth", pybluez)
    link.connect("bluetooth:00:16:53:01:02:03")
    assert calls == [("00:16:53:01:02:03", 1), link.ANSWER_S]
    monkeypatch.setitem(sys.modules, "bluetooth", None)
    with pytest.raises(link.RobotError, match="PyBluez"):
        link.connect("bluetooth")


def test_an_ordinary_file_is_never_written_to(start, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "not a serial port" in start(f"nxt:{tmp_path / 'notes'}").status.problem
    assert (tmp_path / "notes").read_text() == "mine"


def test_sources_are_checked():
    for source in ("nxt:usb", " nxt:bluetooth", "nxt:bluetooth:00:16:53:0a:02:03", "nxt:/dev/rfcomm0", "sim:nxt"):
        check_source(source)
    for source in ("", "usb", "nxt:", "nxt:/dev/sda", "nxt:/dev/rfcomm0/../tty1", "nxt:bluetooth:me", "sim:dice"):
        with pytest.raises(ValueError, match="not a kind of robot"):
            check_source(source)


@pytest.mark.parametrize("paper", [[90], [90, 5000], ["90", 90], None, [85, 5]])
def test_bad_targets_are_refused(paper):
    with pytest.raises(ValueError, match="paper"):
        poses.parse_targets({**poses.DEFAULT_TARGETS, "paper": paper})
