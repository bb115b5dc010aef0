"""What a kiosk's screen may say."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from engine.rps.rules import Move


class Press(BaseModel):
    do: Literal["start", "return", "games", "throw", "again", "keep", "stay", "leave"]
    games: Annotated[int, Field(ge=1, le=3)] = 1
    move: Move = "rock"
    round: int = 0
    """A throw names its round, so that a late press cannot land in the next."""
    code: Annotated[str, Field(pattern=r"^[0-9]{0,12}$")] = ""
