"""Opening and closing rounds. Each step commits with its ledger entry, under the lock of the station's chain."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from webapp.errors import ConflictError
from webapp.ledger import services as ledger
from webapp.ledger.models import MACHINE, Chain
from webapp.rounds.models import Image, Origin, Round, Status
from webapp.stations.kinds import Reading
from webapp.stations.models import Station


@transaction.atomic
def round_open(
    station: Station,
    origin: Origin,
    images: Sequence[Image] = (),
    *,
    actor: str = MACHINE,
    details: dict[str, Any] | None = None,
    key: str | None = None,
    captured_at: datetime | None = None,
    place: float | None = None,
    doubt: str = "",
    held: bool = False,
    chain: Chain | None = None,
) -> Round:
    """Commit a pending round, or give the one that already has this key. `details` go into its ledger entry.

    `chain` is the station's, if the caller has locked it.
    """
    chain = chain or ledger.lock(station.slug)
    if key and (earlier := Round.objects.filter(station=station, key=key).first()):
        return earlier
    if station.retired:
        raise ConflictError(f"{station.name} is retired.")
    round = Round.objects.create(
        station=station,
        origin=origin,
        key=key or None,
        place=float(chain.length + 1) if place is None else place,
        captured_at=captured_at or timezone.now(),
        options=station.options,
        dealer=station.dealer,
        equipment=station.equipment,
        doubt=doubt,
        held=held,
    )
    data = round.facts() | round.shown() | {"images": _attach(round, images)} | (details or {})
    # Its reading is a moment away, and drawing the pending round on every page would only hold that up.
    ledger.append(chain, "round.opened", data, actor=actor, subject=round.pk, announce=held or not images)
    return round


@transaction.atomic
def round_close(
    round: Round, reading: Reading, images: Sequence[Image] = (), details: dict[str, Any] | None = None
) -> bool:
    """Give a pending round the machine's reading. False if another worker, or a person, came first."""
    chain = ledger.lock(round.station_id)
    if not Round.objects.filter(pk=round.pk, status=Status.PENDING, version=round.version).exists():
        return False
    result = reading.result
    if round.doubt and result["sure"]:
        result = result | {"sure": False, "reason": round.doubt}
    round.reading, round.model, round.held = result, reading.model, False
    round.stand(Status.SCORED if result["sure"] else Status.REVIEW, result)
    round_save(chain, round, "round.read", {"images": _attach(round, images)} | (details or {}))
    return True


def round_save(chain: Chain, round: Round, type: str, details: dict[str, Any], actor: str = MACHINE) -> None:
    """Store a round's new standing with the entry that says so."""
    round.version += 1
    round.waits = round.status == Status.REVIEW or round.proposal is not None
    round.save(update_fields=[*round.shown(), "reading", "waits", "held"])
    ledger.append(chain, type, round.shown() | details, actor=actor, subject=round.pk)
    round.station.behaviour.settled(round)


def _attach(round: Round, images: Sequence[Image]) -> list[dict[str, Any]]:
    for image in images:
        image.round = round
    return [image.facts() for image in Image.objects.bulk_create(images)]
