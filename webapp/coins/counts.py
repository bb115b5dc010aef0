"""What lies on a tray, as a round's summary says it: `2 dime, 1 penny, 1 to check, 1 not counted`."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

TO_CHECK, NOT_COUNTED, EMPTY = "to check", "not counted", "empty"
LONGEST = 200


def counts_of(coins: Iterable[dict[str, Any]]) -> Counter[str]:
    return Counter(TO_CHECK if not coin["sure"] else coin["name"] if coin["cents"] else NOT_COUNTED for coin in coins)


def sure_cents(coins: Iterable[dict[str, Any]]) -> int:
    return sum(coin["cents"] for coin in coins if coin["sure"])


def to_summary(counts: Counter[str]) -> str:
    names = sorted(counts, key=lambda name: (name in (TO_CHECK, NOT_COUNTED), name))
    parts = [f"{counts[name]} {name}" for name in names]
    while len(", ".join(parts)) > LONGEST:
        del parts[0]
    return ", ".join(parts) or EMPTY


def from_summary(summary: str) -> Counter[str]:
    parts = (part.partition(" ") for part in summary.split(", "))
    return Counter({name: int(number) for number, _, name in parts if name})


def money(cents: int, currency: str) -> str:
    return f"{currency}{cents // 100:,}.{cents % 100:02}"
