"""A roll that a camera has caught, and how it becomes a round: once, however late it is and whoever else saw it."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel, ConfigDict

from webapp.ledger import services as ledger
from webapp.rounds.intake import round_submit
from webapp.rounds.models import Image, Origin, Round
from webapp.stations import leases
from webapp.stations.models import Station

log = logging.getLogger(__name__)

SAME_THROW = timedelta(seconds=1.5)
"""Two processes that watch one camera see a throw end within this of each other."""
CONTESTED = "Another process had taken over the camera. Check that this round is not a repeat."
STATION_FIELDS = ("kind", "options", "dealer", "equipment")


class Catch(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    tenure: leases.Tenure
    frame: int
    captured_at: datetime
    doubt: str
    station: dict[str, Any]
    """`STATION_FIELDS` as they were at capture."""
    images: list[tuple[dict[str, Any], bytes]]

    @property
    def name(self) -> str:
        """Sorts a station's catches in the order of play, whatever the clock did."""
        return f"{self.tenure.number:012}-{self.tenure.slug}-{self.frame:012}"


@transaction.atomic
def catch_record(catch: Catch) -> None:
    tenure, doubt = catch.tenure, catch.doubt
    chain = ledger.lock(tenure.slug)
    station = Station(slug=tenure.slug, **catch.station)
    lost_at = None if leases.is_current(tenure) else leases.taken_over_at(tenure)
    if lost_at is None or lost_at <= catch.captured_at:
        if twin := _twin(catch):
            log.info("round=%s station=%s was caught by two processes, and is kept once", twin.pk, tenure.slug)
            return
        doubt = doubt or (CONTESTED if lost_at else "")
    round_submit(
        station,
        Origin.CAMERA,
        [Image(**facts, data=data) for facts, data in catch.images],
        key=f"{tenure.owner}:{catch.frame}",
        captured_at=catch.captured_at,
        place=_place(catch),
        doubt=doubt,
        chain=chain,
    )


def _twin(catch: Catch) -> Round | None:
    window = (catch.captured_at - SAME_THROW, catch.captured_at + SAME_THROW)
    rounds = Round.objects.filter(station=catch.tenure.slug, origin=Origin.CAMERA, captured_at__range=window)
    return next((each for each in rounds if each.place > catch.tenure.number and not _is_own(catch, each)), None)


def _place(catch: Catch) -> float | None:
    """Before whatever was played later but recorded sooner, such as a round entered by hand. None is last."""
    later = None
    for round in Round.objects.filter(station=catch.tenure.slug).order_by("-place").iterator(2):
        # A round from before the tenure, or from the future, was played earlier by a clock that has stepped back.
        is_later = catch.captured_at < round.captured_at <= timezone.now() and round.place > catch.tenure.number
        if not is_later or _is_own(catch, round):
            return later and (max(round.place, catch.tenure.number) + later) / 2
        later = round.place
    return later and (catch.tenure.number + later) / 2


def _is_own(catch: Catch, round: Round) -> bool:
    return (round.key or "").startswith(catch.tenure.owner)
