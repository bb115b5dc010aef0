"""The shapes that the classifiers tell apart, and what each means in the game."""

from typing import Literal, get_args

from engine.hands.types import Floats, Gesture

Shape = Literal["rock", "paper", "scissors", "one", "three", "other", "nothing"]
SHAPES: tuple[Shape, ...] = get_args(Shape)

SURE = 0.6
"""A move less likely than this is `none`."""

_FINGERS = {"rock": 0, "one": 1, "scissors": 2, "three": 3, "paper": 4}


def meaning(chances: Floats) -> tuple[Gesture, float, int | None]:
    """The gesture, its confidence and the raised fingers, from the chance of each shape."""
    shape = SHAPES[chances.argmax()]
    if chances.max() < SURE:
        shape = "other"
    if shape == "rock" or shape == "paper" or shape == "scissors":
        return shape, float(chances.max()), _FINGERS[shape]
    return "none", float(1 - chances[:3].max()), _FINGERS.get(shape)
