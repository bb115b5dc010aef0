"""The LEGO NXT hand: motor A opens the index and middle fingers, motor B the other two.

    sources.check_source(text)          ValueError in plain words; connects to nothing
    robot = owner.RobotOwner("sim:nxt", poses.parse_targets(stored), on_change=tell)
    robot.start()                       connects in its own thread, and again after any fault
    robot.show("paper")                 returns at once; the newest wish wins
    robot.status                        Status: connected, pose, moving, angles, battery_mv, problem; `.as_json()`
    robot.jog("A", -5)                  calibration: nudge a motor, then store `status.angles` as a pose's target
    robot.zero()                        calibration: the hand as it stands is (0, 0), the closed fist
    robot.set_targets(targets)          {"rock": (0, 0), "paper": (90, 90), "scissors": (90, 0)}, degrees of A and B
    robot.stop()                        closes the hand, cuts the motors and lets go

Sources: `nxt:usb`, `nxt:bluetooth`, `nxt:bluetooth:00:16:53:01:02:03`, `nxt:/dev/rfcomm0`, `sim:nxt`, and
`sim:nxt?jammed`, whose motor A is stuck. `status.pose` comes from the motors' own counters, never from the wish.
`on_change(status)` runs in the owner's thread when the status changes, but not for each degree of a move.
With a simulated source, `robot.simulator` is the brick: tests can `jam`, `unplug` and `restart` it.
"""
