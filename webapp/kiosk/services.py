"""A kiosk's rounds in the record: opened with the robot's commitment, closed with both moves and the nonce."""

from django.db import transaction
from django.db.models.functions import Now

from engine.rps.rules import Move
from engine.types import Picture
from webapp.errors import ConflictError
from webapp.kiosk.models import Seat
from webapp.kiosk.visits import Sealed, Visit
from webapp.ledger import services as ledger
from webapp.opponent import services as opponent
from webapp.opponent.counting import history_of
from webapp.rounds.images import image_of_frame
from webapp.rounds.models import Origin, Round
from webapp.rounds.services import round_close, round_open
from webapp.stations.kinds import Reading
from webapp.stations.models import Station


class SeatTakenError(ConflictError):
    def __init__(self) -> None:
        super().__init__("This kiosk is open on another screen.")


@transaction.atomic
def seat_take(station: Station, screen: str) -> Visit | None:
    """The newest screen plays, which is how a reload carries on. Gives the visit that was under way."""
    ledger.lock(station.slug)
    seat, _ = Seat.objects.update_or_create(station=station, defaults={"screen": screen, "saved_at": Now()})
    return Visit(**seat.visit) if seat.visit else None


def seat_save(station: Station, screen: str, visit: Visit | None) -> None:
    if not Seat.objects.filter(station=station, screen=screen).update(
        visit=visit and visit.model_dump(), saved_at=Now()
    ):
        raise SeatTakenError


def commit(station: Station, visit: Visit, origin: Origin) -> None:
    """Choose the robot's move, and put its hash in the ledger. Save the visit in the same transaction."""
    choice = opponent.choose(visit.strategy, history_of(visit.player), visit.level, visit.lead)
    visit.turns += 1
    visit.sealed = sealed = Sealed(move=choice.move, model=choice.model, turn=f"{visit.match}-{visit.turns}")
    sealed.round = round_open(station, origin, held=True, details={"commitment": sealed.commitment}).pk


def reveal(visit: Visit, human: Move | None, by: str, image: Picture | None = None, reader: str = "") -> None:
    """Close the open round. A round with no move is revealed too, so that the robot cannot drop those it would lose."""
    sealed, visit.sealed = visit.sealed, None
    assert sealed
    result = opponent.result_of(
        sealed.move, human, strategy=visit.strategy, level=visit.level, player=visit.player, match=visit.match
    )
    result |= {"by": by, "reader": reader, "turn": sealed.turn, "nonce": sealed.nonce, "commitment": sealed.commitment}
    round = Round.objects.select_related("station").get(pk=sealed.round)
    round_close(round, Reading(result, sealed.model), [] if image is None else [image_of_frame(image)])
    visit.revealed = {key: result[key] for key in ("robot", "human", "outcome", "turn", "nonce")} | {"round": round.pk}
    visit.unclear = 0 if human else visit.unclear + 1
    visit.outcomes = [*visit.outcomes, result["outcome"]] if human else visit.outcomes


@transaction.atomic
def seat_clear(seat: Seat) -> None:
    """Its screen has gone: end the visit."""
    ledger.lock(seat.station_id)
    if Seat.objects.filter(pk=seat.pk, saved_at=seat.saved_at).update(visit=None, screen="") and seat.visit:
        visit = Visit(**seat.visit)
        if visit.sealed:
            reveal(visit, None, "abandoned")
