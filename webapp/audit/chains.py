"""Follows a hash chain, and names the first thing that is wrong with it."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from webapp.ledger.hashing import GENESIS, entry_hash
from webapp.ledger.models import Chain, Entry

Marks = Mapping[int, Mapping[str, str]]
"""For an entry's number, each hash that was signed for it, with the time of that checkpoint."""

STEP = 2000
LOOK_AHEAD = 100_000
MOST_CLOSED_UP = 1000


class BrokenChainError(Exception):
    pass


def chain_fault(name: str, marks: Marks, after: int = 0) -> str | None:
    try:
        for _ in follow(name, marks, after):
            pass
    except BrokenChainError as error:
        return str(error)
    return None


def follow(name: str, marks: Marks, after: int = 0) -> Iterator[int]:
    """Check every entry past the one numbered `after`, giving how many each step checked. Call it in a snapshot."""
    chain = Chain.objects.filter(name=name).first() or Chain(head=GENESIS)
    previous, count, last_good = GENESIS, after, 0
    if after:
        if not (start := Entry.objects.filter(chain=name, number=after).first()):
            raise BrokenChainError(f"{name} was cut short, or entry {after} of it is missing.")
        previous, last_good = start.hash, _held_to(marks, name, after, start.hash, 0)
    rows = (_rows(name).filter(number__gt=after) if after else _rows(name)).iterator(STEP)
    while step := list(islice(rows, STEP)):
        for row in step:
            count += 1
            if row[0] != count:
                raise BrokenChainError(f"Entry {count} of {name} is missing, or was moved.")
            if row[1] != _hash(previous, name, count, row):
                raise BrokenChainError(_diagnosis(name, previous, row))
            previous = row[1]
            if count in marks:
                last_good = _held_to(marks, name, count, previous, last_good)
        yield len(step)
    if count < (known := max([chain.length, *marks])):
        raise BrokenChainError(f"{name} was cut short: entry {count + 1} is missing, and it had {known} entries.")
    if count > chain.length:
        raise BrokenChainError(f"Entry {chain.length + 1} of {name} was added.")
    if previous != chain.head:
        raise BrokenChainError(f"Entry {count} of {name} was altered: the chain's head does not match it.")


def _rows(name: str) -> QuerySet[Entry, tuple[Any, ...]]:
    columns = ("number", "hash", "at", "type", "actor", "subject", "data")
    return Entry.objects.filter(chain=name).order_by("number").values_list(*columns)


def _hash(previous: str, name: str, number: int, row: tuple[Any, ...]) -> str | None:
    try:
        return entry_hash(previous, name, number, *row[2:])
    except (TypeError, ValueError):  # SQLite lets any column hold bytes.
        return None


def _held_to(marks: Marks, name: str, number: int, found: str, last_good: int) -> int:
    for signed, at in marks.get(number, {}).items():
        if signed != found:
            raise BrokenChainError(
                f"{name} was rewritten between entries {last_good + 1} and {number}: "
                f"its hashes agree with each other, but not with the checkpoint of {at[:19]}Z."
            )
    return number


def _diagnosis(name: str, previous: str, row: tuple[Any, ...]) -> str:
    """A hash covers the entry's number, so trying other numbers shows where an entry really belongs."""
    number, stored = row[:2]
    following = None
    for later in _rows(name).filter(number__gt=number)[:LOOK_AHEAD].iterator(STEP):
        following = following or later
        if (fitted := _hash(previous, name, number, later)) in (later[1], stored):
            if later is following and fitted == later[1] and _hash(later[1], name, number + 1, row) != stored:
                return f"Entry {number} of {name} was added."
            return f"Entry {number} of {name} was reordered: it belongs where entry {later[0]} is."
    before = Entry.objects.filter(chain=name, number=number - 2).values_list("hash", flat=True).first() or GENESIS
    if _hash(before, name, number - 1, row) == stored:
        return f"Entry {number - 1} of {name} was added."
    higher = range(number + 2, number + MOST_CLOSED_UP)
    if following and any(_hash(stored, name, other, following) == following[1] for other in higher):
        return f"Entry {number} of {name} is missing, and the later ones were renumbered."
    doubt = ", or else the one before it was, hash and all" if number > 1 else ""
    return f"Entry {number} of {name} was altered{doubt}."
