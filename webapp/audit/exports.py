"""Hands rounds out, and puts in the ledger that it did."""

from collections.abc import Iterator
from typing import Literal

from webapp.audit.bundle import Bundle
from webapp.audit.checkpoints import read_checkpoints
from webapp.audit.search import Search
from webapp.audit.snapshot import snapshot
from webapp.audit.spreadsheet import csv_chunks
from webapp.errors import RefusalError
from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM

Format = Literal["csv", "zip"]


def export(search: Search, format: Format, *, actor: str) -> Iterator[bytes]:
    """The file, piece by piece. Any refusal comes before the first piece, which is empty."""
    if not search.rounds().exists() and format == "zip":
        raise RefusalError("No round matches, so there is nothing to put in a bundle.")
    checkpoints = read_checkpoints() if format == "zip" else None
    receipt = ledger.append(SYSTEM, "export.made", {"format": format, "search": search.given}, actor=actor)
    yield b""
    with snapshot():
        yield from filter(None, Bundle(search, receipt, checkpoints).chunks() if checkpoints else csv_chunks(search))
