"""The way in for pictures, whether a camera's or an upload: commit, then wake a worker."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction

from webapp.background import enqueue
from webapp.errors import ConflictError, RefusalError
from webapp.ledger import services as ledger
from webapp.rounds.models import Image, Origin, Round, Status
from webapp.rounds.services import round_open
from webapp.rounds.tasks import score
from webapp.stations.models import Station

log = logging.getLogger(__name__)


def round_submit(station: Station, origin: Origin, images: Sequence[Image], **more: Any) -> Round:
    """`more` is passed to `round_open`."""
    if not station.behaviour.takes_pictures:
        raise RefusalError(f"{station.name} takes no pictures.")
    round = round_open(station, origin, images, held=station.withholds, **more)
    transaction.on_commit(partial(enqueue, score, round.pk))
    transaction.on_commit(partial(log.info, "round=%s station=%s came by %s", round.pk, station.slug, origin))
    return round


@transaction.atomic
def rounds_release(station: Station, *, actor: str) -> None:
    """Betting is closed: let what was withheld be read and shown."""
    chain = ledger.lock(station.slug)
    held = Round.objects.filter(station=station, status=Status.PENDING, held=True)
    if not (station.behaviour.takes_pictures and (round_ids := list(held.values_list("pk", flat=True)))):
        raise ConflictError("No result is being withheld.")
    held.update(held=False)
    for round_id in round_ids:
        ledger.append(chain, "round.released", {}, actor=actor, subject=round_id)
        transaction.on_commit(partial(enqueue, score, round_id))
