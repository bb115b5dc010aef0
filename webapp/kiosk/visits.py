"""One visitor's stay, as plain data: what is stored between steps, and the score that follows from it."""

import hashlib
import secrets
from typing import Any, Literal

from pydantic import BaseModel, Field

from engine.rps.levels import Level
from engine.rps.rules import Move, Outcome
from engine.rps.strategies import StrategyName

ROUNDS_A_GAME = 3

Stage = Literal["choose", "pick", "count", "reveal", "unclear", "end"]


def new_id() -> str:
    return secrets.token_hex(8)


class Sealed(BaseModel):
    """The robot's move, fixed before the visitor's is read."""

    move: Move
    model: str
    turn: str
    """Names the match and the round within it, so that a hash can be used for no other."""
    nonce: str = Field(default_factory=lambda: secrets.token_hex(16))
    round: int = 0

    @property
    def commitment(self) -> str:
        return hashlib.sha256(f"{self.turn}:{self.move}:{self.nonce}".encode()).hexdigest()


class Visit(BaseModel):
    strategy: StrategyName
    level: Level
    player: str = Field(default_factory=new_id)
    match: str = Field(default_factory=new_id)
    stage: Stage = "choose"
    games: int = 1
    outcomes: list[Outcome] = []
    turns: int = 0
    """Rounds opened in this match, the unclear ones too."""
    unclear: int = 0
    """In a row."""
    sealed: Sealed | None = None
    revealed: dict[str, Any] | None = None
    nickname: str = ""

    @property
    def is_over(self) -> bool:
        return len(self.outcomes) >= self.games * ROUNDS_A_GAME

    @property
    def lead(self) -> int:
        """The robot's, in the game that the next round belongs to."""
        return _lead(self.outcomes[len(self.outcomes) - len(self.outcomes) % ROUNDS_A_GAME :])

    @property
    def winner(self) -> Outcome:
        """By games, and if those are level, by rounds."""
        games = (self.outcomes[start : start + ROUNDS_A_GAME] for start in range(0, len(self.outcomes), ROUNDS_A_GAME))
        return _leader(_lead([_leader(_lead(game)) for game in games]) or _lead(self.outcomes))


def _lead(outcomes: list[Outcome]) -> int:
    return outcomes.count("robot") - outcomes.count("human")


def _leader(lead: int) -> Outcome:
    return "robot" if lead > 0 else "human" if lead < 0 else "draw"
