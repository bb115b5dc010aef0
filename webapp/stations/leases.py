"""One owner a camera, and the record of when it was live. Lease times come from the database's clock alone."""

import os
import secrets
import socket
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from webapp.ledger import services as ledger
from webapp.ledger.models import Entry
from webapp.stations.alerts import alert_raise
from webapp.stations.models import Lease, Station

LASTS = timedelta(seconds=4)
RENEW_S = 1.0


@dataclass(frozen=True)
class Tenure:
    """One unbroken time of owning a camera."""

    slug: str
    owner: str
    """Unique to this tenure."""
    number: int
    """Of the ledger entry that began it."""


def lapsed() -> QuerySet[Lease]:
    # A renewal in the future means that the clock was stepped back. A living owner has renewed since.
    return Lease.objects.filter(Q(renewed_at__lt=Now() - LASTS) | Q(renewed_at__gt=Now() + LASTS))


def held() -> QuerySet[Lease]:
    return Lease.objects.exclude(pk__in=lapsed())


@transaction.atomic
def lease_take(slug: str) -> Tenure | None:
    lease_expire(slug)
    lapsed().filter(station=slug).delete()
    process = f"{socket.gethostname()[:60]}:{os.getpid()}"
    owner = f"{process}:{secrets.token_hex(4)}"
    if not Lease.objects.get_or_create(station_id=slug, defaults={"owner": owner, "renewed_at": Now()})[1]:
        return None
    return Tenure(slug, owner, ledger.append(slug, "camera.taken", {"by": process}).number)


def lease_renew(tenures: Collection[Tenure]) -> set[str]:
    """Gives the stations of those that nobody has taken over."""
    slugs = {tenure.slug for tenure in tenures}
    leases = Lease.objects.filter(station__in=slugs, owner__in=[tenure.owner for tenure in tenures])
    if leases.update(renewed_at=Now()) == len(tenures):
        return slugs
    return set(leases.values_list("station", flat=True))


@transaction.atomic
def lease_release(tenure: Tenure) -> None:
    owner_report(tenure, online=False, why="It was switched off.", alert=False)
    Lease.objects.filter(station=tenure.slug, owner=tenure.owner).delete()


@transaction.atomic
def lease_expire(slug: str) -> None:
    """If the owner has gone silent, put the outage in the record. It may yet come back, unless another takes over."""
    ledger.lock(slug)
    if lease := lapsed().filter(station=slug).first():
        _report_silence(lease)


@transaction.atomic
def leases_clear() -> None:
    """For a server that starts and knows itself alone: no owner is left to wait for."""
    for lease in Lease.objects.all():
        _report_silence(lease)
        lease.delete()


def _report_silence(lease: Lease) -> None:
    why = f"Its process was last heard at {ledger.stamp(lease.renewed_at)[:19]}Z."
    camera_report(lease.station_id, online=False, why=why)


def is_current(tenure: Tenure) -> bool:
    return Lease.objects.filter(station=tenure.slug, owner=tenure.owner).exists()


def taken_over_at(tenure: Tenure) -> datetime | None:
    later = Entry.objects.filter(chain=tenure.slug, subject=None, type="camera.taken", number__gt=tenure.number)
    return entry.time if (entry := later.order_by("number").first()) else None


@transaction.atomic
def owner_report(tenure: Tenure, *, online: bool, why: str = "", alert: bool = True) -> None:
    """Only the present owner is believed."""
    ledger.lock(tenure.slug)
    if is_current(tenure):
        camera_report(tenure.slug, online=online, why=why, alert=alert)


@transaction.atomic
def camera_report(slug: str, *, online: bool, why: str = "", alert: bool = True) -> None:
    chain = ledger.lock(slug)
    if Station.objects.filter(slug=slug).exclude(online=online).update(online=online):
        ledger.append(chain, "camera.online" if online else "camera.offline", {"why": why} if why else {})
        if alert and not online:
            alert_raise(slug, "offline", f"The camera went offline. {why}".strip())
