"""What a coin reader returns, whichever its method."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from engine.types import Point

Side = Literal["heads", "tails"]
OTHER = "other"


@dataclass(frozen=True)
class Design:
    """A coin or token that can be named."""

    name: str
    cents: int
    diameter_mm: float


US_COINS = (
    Design("penny", 1, 19.05),
    Design("nickel", 5, 21.21),
    Design("dime", 10, 17.91),
    Design("quarter", 25, 24.26),
)
NAMES = (*(design.name for design in US_COINS), OTHER)


@dataclass(frozen=True)
class Outline:
    """An ellipse in pixels: the unit circle stretched by radius * [[1 + p, q], [q, 1 - p]]."""

    x: float
    y: float
    radius: float
    p: float = 0.0
    q: float = 0.0

    @property
    def diameter(self) -> float:
        """The long axis, which a tilt doesn't shorten."""
        return 2 * self.radius * (1 + math.hypot(self.p, self.q))

    def polygon(self, corners: int = 24) -> list[Point]:
        turns = [(math.cos(math.tau * n / corners), math.sin(math.tau * n / corners)) for n in range(corners)]
        r, p, q = self.radius, self.p, self.q
        return [(self.x + r * ((1 + p) * c + q * s), self.y + r * (q * c + (1 - p) * s)) for c, s in turns]


@dataclass(frozen=True)
class Coin:
    outline: Outline
    name: str
    """The best guess: a design's name, or `other`."""
    cents: int
    side: Side | None = None
    confidence: float = 0.0
    reason: str | None = None
    """Why this coin is not sure, in plain words."""

    @property
    def sure(self) -> bool:
        return self.reason is None

    def as_json(self) -> dict[str, Any]:
        outline = self.outline
        return {
            "name": self.name,
            "sure": self.sure,
            "side": self.side,
            "cents": self.cents,
            "reason": self.reason,
            "confidence": round(self.confidence, 4),
            "x": round(outline.x, 1),
            "y": round(outline.y, 1),
            "radius": round(outline.radius, 1),
            "stretch": [round(outline.p, 3), round(outline.q, 3)],
        }

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> "Coin":
        outline = Outline(kept["x"], kept["y"], kept["radius"], *kept["stretch"])
        return cls(outline, kept["name"], kept["cents"], kept["side"], kept["confidence"], kept["reason"])


@dataclass(frozen=True)
class CoinReading:
    coins: tuple[Coin, ...]
    doubt: str | None = None
    """What is in doubt about the picture as a whole."""
    mm_per_pixel: float | None = None
    """The scale that the sure coins give, if there are any."""

    @property
    def cents(self) -> int:
        """The total of the best guesses, sure or not."""
        return sum(coin.cents for coin in self.coins)

    @property
    def names(self) -> list[str]:
        return sorted(coin.name for coin in self.coins)

    @property
    def reason(self) -> str | None:
        """Why the total is not sure, in plain words."""
        reasons = Counter(coin.reason for coin in self.coins if coin.reason)
        if self.doubt or not reasons:
            return self.doubt
        return f"{reasons.total()} to check: {'; '.join(reason for reason, _ in reasons.most_common(2))}"

    @property
    def sure(self) -> bool:
        return self.reason is None

    def as_json(self) -> dict[str, Any]:
        return {
            "coins": [coin.as_json() for coin in self.coins],
            "cents": self.cents,
            "sure": self.sure,
            "reason": self.reason,
            "doubt": self.doubt,
            "mm_per_pixel": self.mm_per_pixel and round(self.mm_per_pixel, 5),
        }
