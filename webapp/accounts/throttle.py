"""Slows the guessing of passwords. Failures are counted from the ledger, so every process sees the same count."""

from datetime import timedelta

from django.utils import timezone

from webapp.accounts.models import User
from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM, Entry

WINDOW = timedelta(minutes=5)
MOST_FAILURES_A_NAME = 5
MOST_FAILURES_AN_ADDRESS = 20


def note_failure(name: str, address: str) -> None:
    ledger.append(SYSTEM, "user.sign_in_failed", {"name": _known(name), "address": address})


def is_throttled(name: str, address: str) -> bool:
    since = ledger.stamp(timezone.now() - WINDOW)
    entries = Entry.objects.filter(chain=SYSTEM, subject=None, at__gte=since, type="user.sign_in_failed")
    failures = [entry.details for entry in entries]
    known = _known(name)
    return (
        sum(failure["name"] == known for failure in failures) >= MOST_FAILURES_A_NAME
        or sum(failure["address"] == address for failure in failures) >= MOST_FAILURES_AN_ADDRESS
    )


def _known(name: str) -> str | None:
    """An unknown name is not recorded: it is often a password typed into the wrong box."""
    return User.objects.filter(username__iexact=name).values_list("username", flat=True).first()
