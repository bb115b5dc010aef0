"""The hash that links an entry to the one before. Needs no Django, so that an export can be checked anywhere."""

import hashlib
import json
from typing import Any

GENESIS = "0" * 64

_encoder = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False)


def canonical(data: Any) -> str:
    return _encoder.encode(data)


def entry_hash(
    previous: str, chain: str, number: int, at: str, type: str, actor: str, subject: int | None, data: str
) -> str:
    """SHA-256 of a compact JSON array of the previous hash and every column of the entry."""
    return hashlib.sha256(canonical([previous, chain, number, at, type, actor, subject, data]).encode()).hexdigest()
