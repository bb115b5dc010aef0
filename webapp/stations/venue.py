"""The venue's settings, and its clock on the pages."""

from collections.abc import Callable
from typing import Any

import tzlocal
from django.db import transaction
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM
from webapp.stations.models import Venue


def venue() -> Venue:
    return Venue.objects.first() or Venue(pk=1, time_zone=tzlocal.get_localzone_name() or "UTC")


@transaction.atomic
def venue_change(*, actor: str, **changes: Any) -> Venue:
    chain = ledger.lock(SYSTEM)
    changed = venue()
    before = model_to_dict(changed)
    vars(changed).update(changes)
    changed.save()
    if data := {
        field: {"from": before[field], "to": value} for field, value in changes.items() if before[field] != value
    }:
        ledger.append(chain, "venue.changed", data, actor=actor)
    return changed


def venue_time(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware: pages show the venue's time. The API speaks UTC."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(("/api/", "/healthz")):
            return respond(request)
        with timezone.override(venue().time_zone):
            return respond(request)

    return middleware
