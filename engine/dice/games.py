"""The rules of the dice games: what the dealer calls, and which bets win. Odds are the house's business."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

HARD_WAYS = (4, 6, 8, 10)


@dataclass(frozen=True)
class Call:
    words: str
    wins: tuple[str, ...] = ()
    loses: tuple[str, ...] = ()
    pushes: tuple[str, ...] = ()
    point: int | None = None
    """At craps, the point that stands after this roll."""


def totals(faces: Sequence[int]) -> Call:
    return Call(f"Total {sum(faces)}")


def sic_bo(faces: Sequence[int]) -> Call:
    """Every bet that is not among the wins loses."""
    low, middle, high = sorted(faces)
    total, counts = sum(faces), Counter((low, middle, high))
    # A triple beats small, big, odd and even, but still wins its total, its double and its single.
    if low == high:
        verdict, wins = "Triple", ["Any triple", f"Triple {low}"]
    else:
        verdict = "Small" if total <= 10 else "Big"
        wins = [verdict, "Odd" if total % 2 else "Even"]
    wins += [f"Total {total}"] if 4 <= total <= 17 else []
    wins += [f"Double {face}" for face, count in counts.items() if count > 1]
    wins += [f"{one} and {other}" for one in counts for other in counts if one < other]
    wins += [f"Single {face}" + (f" ×{count}" if count > 1 else "") for face, count in counts.items()]
    return Call(f"{low}, {middle}, {high}: {total}, {verdict}", tuple(wins))


def craps(faces: Sequence[int], point: int | None) -> Call:
    """`point` is the one that stood before the roll; None on a come-out."""
    first, second = faces
    total = first + second
    name = f"{'Hard' if first == second else 'Easy'} {total}" if total in HARD_WAYS else str(total)
    line = _line_bets(name, total, point)
    hard_way = (f"Hard {total}",) if total in HARD_WAYS else ()
    won = hard_way if first == second else ()
    lost = tuple(f"Hard {way}" for way in HARD_WAYS) if total == 7 else () if won else hard_way
    return Call(line.words, line.wins + won, line.loses + lost, line.pushes, line.point)


def _line_bets(name: str, total: int, point: int | None) -> Call:
    passes, fails = ("Pass",), ("Don't pass",)
    if point is None:
        if total in (7, 11):
            return Call(f"{name}, a natural", passes, fails)
        if total == 12:
            return Call("12, craps", (), passes, pushes=fails)
        if total in (2, 3):
            return Call(f"{name}, craps", fails, passes)
        return Call(f"{name}: the point is {total}", point=total)
    if total == point:
        return Call(f"{name}, point made", passes, fails)
    if total == 7:
        return Call("Seven out: new shooter", fails, passes)
    return Call(name, point=point)
