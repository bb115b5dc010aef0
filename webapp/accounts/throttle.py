"""Slows the guessing of passwords. Failures are counted from the ledger, so every process sees the same count."""

from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from webapp.accounts.models import User
from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM, Entry

WINDOW = timedelta(minutes=5)
MOST_FAILURES_A_NAME = 5
MOST_FAILURES_AN_ADDRESS = 20


def note_failure(name: str, address: str) -> None:
    ledger.append(SYSTEM, "user.sign_in_failed", {"name": _recorded(name), "address": address})


def is_throttled(name: str, address: str) -> bool:
    now = timezone.now()
    # Bounded ahead too, or a clock stepped back would lock people out for as long as the step.
    lately = (ledger.stamp(now - WINDOW), ledger.stamp(now + WINDOW))
    entries = Entry.objects.filter(chain=SYSTEM, subject=None, at__range=lately, type="user.sign_in_failed")
    failures = [entry.details for entry in entries]
    recorded = _recorded(name)
    return (
        sum(failure["name"] == recorded for failure in failures) >= MOST_FAILURES_A_NAME
        or sum(failure["address"] == address for failure in failures) >= MOST_FAILURES_AN_ADDRESS
    )


def _recorded(name: str) -> str:
    """An unknown name is often a password in the wrong box. It gets a tag, so that it locks just as a real one does."""
    known = User.objects.filter(username__iexact=name).values_list("username", flat=True).first()
    return known or f"unknown:{salted_hmac(__name__, name.lower()).hexdigest()[:6]}"
