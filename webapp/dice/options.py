"""A dice station's settings."""

from typing import Annotated, Any, Literal, Self, cast

import cv2
import numpy as np
from pydantic import AfterValidator, Field, PositiveInt, model_validator

from engine.dice.reader import DEFAULT_METHOD
from webapp.stations import kinds

MOST_DICE = 15
DICE_OF_GAME = {"craps": 2, "sic bo": 3}


def _has_area(corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if cv2.contourArea(np.array(corners, np.float32)) < 0.01:
        raise ValueError("The region must cover at least a hundredth of the picture")
    return corners


Fraction = Annotated[float, Field(ge=0, le=1)]
Region = Annotated[list[tuple[Fraction, Fraction]], Field(min_length=3, max_length=64), AfterValidator(_has_area)]


class DiceOptions(kinds.Options):
    game: Literal["totals", "sic bo", "craps"] = Field("totals", title="Game")
    count: Annotated[int, Field(ge=1, le=MOST_DICE)] | None = Field(
        None, title="Number of dice", description="Leave it empty if it varies. Craps and sic bo know their own."
    )
    trigger: Literal["throw", "shaker", "lid", "key"] = Field(
        "throw", title="A round starts with", description="A throw, a shaker, a lid lifted, or the dealer's key."
    )
    withhold: bool = Field(False, title="Withhold the result, and the video, until the dealer closes betting")
    method: Literal["network", "grey"] = Field(
        cast("Any", DEFAULT_METHOD),
        title="Reader",
        description="Grey is the paper's method, and needs a plain table.",
    )
    settle: Annotated[float, Field(ge=0.1, le=5)] = Field(
        0.2, title="Settle time", description="Seconds for which the dice must lie still."
    )
    region: Region | None = None
    die_size: Annotated[float, Field(gt=0, le=10_000)] | None = None
    frame_size: tuple[PositiveInt, PositiveInt] | None = None
    """Of the pictures on which the region and the die size were set."""

    @property
    def dice(self) -> int | None:
        return DICE_OF_GAME.get(self.game, self.count)

    @model_validator(mode="after")
    def count_suits_game(self) -> Self:
        if self.count not in (None, self.dice):
            raise ValueError(f"{self.game.capitalize()} is played with {self.dice} dice")
        return self
