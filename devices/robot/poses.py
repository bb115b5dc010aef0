"""Where the motors stand for each move."""

from collections.abc import Mapping
from itertools import combinations

Angles = tuple[int, int]
"""Degrees of motors A and B from the closed fist."""

Targets = Mapping[str, Angles]

MOTORS = ("A", "B")
DEFAULT_TARGETS: Targets = {"rock": (0, 0), "paper": (90, 90), "scissors": (90, 0)}
MAX_DEGREES = 1080
POSE_TOLERANCE_DEGREES = 8


def parse_targets(stored: object) -> Targets:
    """Targets from their JSON form, or the defaults for None. Raises ValueError in plain words."""
    if stored is None:
        return DEFAULT_TARGETS
    if not isinstance(stored, Mapping) or set(stored) != set(DEFAULT_TARGETS):
        raise ValueError("Give a target for each of rock, paper and scissors.")
    targets: dict[str, Angles] = {}
    for move in DEFAULT_TARGETS:
        match stored[move]:
            case [int(a), int(b)] if max(abs(a), abs(b)) <= MAX_DEGREES:
                targets[move] = a, b
            case _:
                raise ValueError(f"The target for {move} must be two whole angles within {MAX_DEGREES} degrees.")
    for one, other in combinations(targets, 2):
        if apart(targets[one], targets[other]) <= 2 * POSE_TOLERANCE_DEGREES:
            raise ValueError(f"The targets for {one} and {other} are too close to tell apart.")
    return targets


def pose_at(angles: Angles, targets: Targets) -> str | None:
    return next((move for move, target in targets.items() if apart(angles, target) <= POSE_TOLERANCE_DEGREES), None)


def apart(one: Angles, other: Angles) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))
