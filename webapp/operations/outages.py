"""Puts outages in the record: entries of the system chain, each with `since`, `until` and `why`."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM, Entry
from webapp.operations.models import Process
from webapp.stations.alerts import alert_raise


@transaction.atomic
def outage_record(what: str, since: datetime, why: str) -> None:
    """Record an outage that has just ended. Every process sees it, and the first to say so is enough."""
    ledger.lock(SYSTEM)
    if not Entry.objects.filter(chain=SYSTEM, subject=None, type=f"outage.{what}", at__gt=ledger.stamp(since)).exists():
        _append(what, since, why)


@transaction.atomic
def process_lose(process: Process) -> None:
    ledger.lock(SYSTEM)
    if Process.objects.filter(pk=process.pk, heard_at__lte=process.heard_at).delete()[0]:
        _append("process", process.heard_at, f"{process} went silent without stopping.")


@transaction.atomic
def clock_step_record(host: str, seconds: float) -> None:
    ledger.append(SYSTEM, "clock.stepped", {"host": host, "seconds": round(seconds, 1)})
    way = "forward" if seconds > 0 else "back"
    alert_raise(None, "clock", f"The clock of {host} jumped {way} by {abs(seconds):.0f} s. Check its time service.")


def _append(what: str, since: datetime, why: str) -> None:
    data = {"since": ledger.stamp(since), "until": ledger.stamp(timezone.now()), "why": why}
    ledger.append(SYSTEM, f"outage.{what}", data)
    alert_raise(None, what, why)
