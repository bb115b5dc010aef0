"""One owner a camera, and the record of when it was live. Lease times come from the database's clock alone."""

import os
import secrets
import socket
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from webapp.ledger import services as ledger
from webapp.stations.alerts import alert_raise
from webapp.stations.models import Lease, Station

LASTS = timedelta(seconds=4)
RENEW_S = 1.0


def new_owner() -> str:
    return f"{socket.gethostname()[:60]}:{os.getpid()}:{secrets.token_hex(4)}"


def lapsed() -> QuerySet[Lease]:
    # A renewal in the future means that the clock was stepped back. A living owner has renewed since.
    return Lease.objects.filter(Q(renewed_at__lt=Now() - LASTS) | Q(renewed_at__gt=Now() + LASTS))


def held() -> QuerySet[Lease]:
    return Lease.objects.exclude(pk__in=lapsed())


@transaction.atomic
def lease_take(slug: str, owner: str) -> bool:
    lease_expire(slug)
    return Lease.objects.get_or_create(station_id=slug, defaults={"owner": owner, "renewed_at": Now()})[1]


def lease_renew(slugs: Collection[str], owner: str) -> set[str]:
    """Gives the stations that are still this owner's."""
    leases = Lease.objects.filter(station__in=slugs, owner=owner)
    if leases.update(renewed_at=Now()) == len(slugs):
        return set(slugs)
    return set(leases.values_list("station", flat=True))


@transaction.atomic
def lease_release(slug: str, owner: str) -> None:
    ledger.lock(slug)
    if Lease.objects.filter(station=slug, owner=owner).delete()[0]:
        camera_report(slug, online=False, why="It was switched off.", alert=False)


@transaction.atomic
def lease_expire(slug: str) -> None:
    """If the owner has died, free the camera and put the outage in the record."""
    ledger.lock(slug)
    if lease := lapsed().filter(station=slug).first():
        lease.delete()
        camera_report(slug, online=False, why=f"Its process was last heard at {ledger.stamp(lease.renewed_at)[:19]}Z.")


@transaction.atomic
def camera_report(slug: str, *, online: bool, why: str = "", alert: bool = True) -> None:
    chain = ledger.lock(slug)
    if Station.objects.filter(slug=slug).exclude(online=online).update(online=online):
        ledger.append(chain, "camera.online" if online else "camera.offline", {"why": why} if why else {})
        if alert and not online:
            alert_raise(slug, "offline", f"The camera went offline. {why}".strip())
