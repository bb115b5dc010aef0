"""Raising and acknowledging alerts."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM
from webapp.stations.models import Alert


def open_alerts() -> QuerySet[Alert]:
    return Alert.objects.filter(acknowledged_at=None)


@transaction.atomic
def alert_raise(station: str | None, type: str, message: str) -> None:
    """Open an alert, unless one of its type is already open there. With no station it is about the installation."""
    chain = ledger.lock(station or SYSTEM)
    if not open_alerts().filter(station=station, type=type).exists():
        alert = Alert.objects.create(station_id=station, type=type, message=message)
        ledger.append(chain, "alert.raised", {"id": alert.pk, "type": type, "message": message})


@transaction.atomic
def alert_acknowledge(alert: Alert, *, actor: str) -> None:
    chain = ledger.lock(alert.station_id or SYSTEM)
    if open_alerts().filter(pk=alert.pk).update(acknowledged_at=timezone.now(), acknowledged_by=actor):
        ledger.append(chain, "alert.acknowledged", {"id": alert.pk, "type": alert.type}, actor=actor)
