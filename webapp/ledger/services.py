"""Appending to the ledger. Call these in the transaction that makes the change they record."""

from datetime import UTC, datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from webapp.ledger.hashing import GENESIS, canonical, entry_hash
from webapp.ledger.heads import heads
from webapp.ledger.models import MACHINE, Chain, Entry

LONGEST_PAUSE = "5s"


def stamp(time: datetime) -> str:
    """A time as the ledger writes it: UTC at a fixed width, so that it sorts as text."""
    return time.astimezone(UTC).isoformat(timespec="microseconds")


def lock(name: str) -> Chain:
    """Hold a chain until the transaction ends. Take it before reading what you mean to change."""
    if connection.vendor == "postgresql":
        # A process that freezes, or is cut off, with the lock in hand must not stop the table.
        with connection.cursor() as cursor:
            cursor.execute("SELECT set_config('idle_in_transaction_session_timeout', %s, true)", [LONGEST_PAUSE])
    return Chain.objects.select_for_update().get_or_create(name=name, defaults={"head": GENESIS})[0]


@transaction.atomic(savepoint=False)
def append(
    chain: str | Chain,
    type: str,
    data: dict[str, Any],
    *,
    actor: str = MACHINE,
    subject: int | None = None,
    announce: bool = True,
) -> Entry:
    """Add an entry to a chain, given by name or already locked. Unannounced, it goes out with the next, or a poll."""
    if isinstance(chain, str):
        chain = lock(chain)
    chain.length += 1
    at, text = stamp(timezone.now()), canonical(data)
    chain.head = entry_hash(chain.head, chain.name, chain.length, at, type, actor, subject, text)
    chain.save(update_fields=["length", "head"])
    if announce:
        transaction.on_commit(lambda: heads.announce(chain.name), robust=True)
    return Entry.objects.create(
        chain=chain.name,
        number=chain.length,
        at=at,
        type=type,
        actor=actor,
        subject=subject,
        data=text,
        hash=chain.head,
    )
