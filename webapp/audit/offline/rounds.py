"""Compares a round as it is shown with what its ledger entries add up to."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from pydantic_core import from_json

OPENED, READ, EXPIRED = "round.opened", "round.read", "round.expired"

Told = tuple[str, int, str, str]
"""An entry's chain, number, type and data."""


def round_faults(
    id: int, shown: dict[str, Any] | None, entries: Sequence[Told], images: Sequence[dict[str, Any]]
) -> Iterator[str]:
    """`shown` holds the round's station, facts, standing and reading. Each image holds its facts, `expired`, and
    `found`: the hash of its bytes as they are now, or None if they were rightly not at hand.
    """
    if not entries or entries[0][2] != OPENED:
        yield f"Round {id} was added, or its entries were removed: no entry opens it."
        return
    chain, number = entries[0][:2]
    if shown is None:
        yield f"Round {id}, which entry {number} of {chain} opens, was deleted."
        return
    try:
        recorded, recorded_images, expired = _recorded(entries)
    except (ValueError, TypeError, KeyError):
        yield f"Round {id} has an entry that cannot be read."
        return
    if differing := [key for key, value in shown.items() if value != recorded.get(key)]:
        key = "summary" if "summary" in differing else differing[0]
        yield (
            f"Round {id} was altered ({', '.join(differing)}): it shows {shown[key]!r:.200}, "
            f"but up to entry {entries[-1][1]} of {chain} the ledger has {recorded.get(key)!r:.200}."
        )
    for index, (image, facts) in enumerate(zip_longest(images, recorded_images)):
        if fault := _image_fault(image, facts, expired):
            yield f"Image {index} of round {id} {fault}."


def _recorded(entries: Sequence[Told]) -> tuple[dict[str, Any], list[dict[str, Any]], list[str]]:
    recorded: dict[str, Any] = {}
    images, expired, reading = [], [], None
    for _, _, type, text in entries:
        data = from_json(text)
        if type == EXPIRED:
            expired += data["sha256"]
        elif type.startswith("round.") and "status" in data:
            recorded |= data
            images += data.get("images", [])
            reading = data["result"] if type == READ else reading
    waits = recorded["status"] == "review" or recorded["proposal"] is not None
    return recorded | {"station": entries[0][0], "reading": reading, "waits": waits}, images, expired


def _image_fault(image: dict[str, Any] | None, facts: dict[str, Any] | None, expired: list[str]) -> str | None:
    if image is None or facts is None:
        return "was added" if image else "was deleted"
    if any(image[key] != value for key, value in facts.items()) or image["found"] not in (None, facts["sha256"]):
        return "was altered"
    if image["expired"] and facts["sha256"] not in expired:
        return "is marked as expired, but no entry says that it expired"
    return None
