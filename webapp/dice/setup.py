"""Setting a table up from a few test throws."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db import transaction

from engine import pictures
from engine.types import Picture, Region
from webapp.errors import RefusalError
from webapp.rounds.changes import round_void
from webapp.rounds.models import Round, Status
from webapp.rounds.tasks import frames_of
from webapp.stations.models import Station
from webapp.stations.services import station_change

if TYPE_CHECKING:
    from engine.dice.advice import Advice

MOST_THROWS = 8


def advice_on(station: Station, throws: Sequence[Round], region: Region | None) -> tuple["Advice", Picture]:
    """The advice, and the last picture that it rests on."""
    from engine.dice.advice import advise

    frames = [frames[-1] for throw in throws if not throw.held and (frames := frames_of(throw)) and frames[-1]]
    if not frames:
        raise RefusalError("Make a few test throws first.")
    decoded = [pictures.decode(frame) for frame in frames]
    alike = [picture for picture in decoded if picture.shape == decoded[-1].shape]
    return advise(alike, count=station.settings.dice, region=region), alike[-1]


def setup_finish(station: Station, throws: Sequence[Round], region: Region | None, *, actor: str) -> None:
    """Keep the region and the die size, and void the test throws."""
    measured: dict[str, object] = {"region": region, "die_size": None, "frame_size": None}
    if throws:
        advice, picture = advice_on(station, throws, region)
        measured = measured | {"die_size": advice.die_size, "frame_size": picture.shape[1::-1]}
    with transaction.atomic():
        station_change(station.slug, options=measured, actor=actor)
        for throw in throws:
            if throw.status != Status.VOID and not throw.proposal and not throw.held:
                round_void(throw, throw.version, "Test throw", actor=actor)
