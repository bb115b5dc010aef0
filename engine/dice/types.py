"""What a dice reader returns, whichever its method."""

from dataclasses import dataclass
from typing import Any

from engine.types import Point


@dataclass(frozen=True)
class Die:
    x: float
    y: float
    size: float
    """The side of its top face, in pixels."""
    face: int
    confidence: float
    pips: tuple[Point, ...] = ()


@dataclass(frozen=True)
class DiceReading:
    dice: tuple[Die, ...]
    reason: str | None = None
    """Why the reading is not sure, in plain words."""

    @property
    def faces(self) -> list[int]:
        return sorted(die.face for die in self.dice)

    @property
    def sure(self) -> bool:
        return self.reason is None

    def as_json(self) -> dict[str, Any]:
        dice = [
            {
                "face": die.face,
                "x": round(die.x, 1),
                "y": round(die.y, 1),
                "size": round(die.size, 1),
                "confidence": round(die.confidence, 4),
                "pips": [[round(x, 1), round(y, 1)] for x, y in die.pips],
            }
            for die in sorted(self.dice, key=lambda die: die.face)
        ]
        return {"faces": self.faces, "sure": self.sure, "reason": self.reason, "dice": dice}
