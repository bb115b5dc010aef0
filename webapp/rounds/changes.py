"""What people do to rounds. Nothing here touches the machine's reading."""

from collections.abc import Callable
from typing import Any, Literal

from django.db import transaction
from pydantic import ValidationError

from webapp.errors import ConflictError, RefusalError, explain
from webapp.ledger import services as ledger
from webapp.ledger.models import Chain
from webapp.rounds.models import Origin, Round, Status
from webapp.rounds.services import round_open, round_save
from webapp.stations.kinds import Result
from webapp.stations.models import Station
from webapp.stations.venue import venue

Change = Literal["corrected", "voided", "entered"]


@transaction.atomic
def round_confirm(round: Round, version: int, *, actor: str) -> None:
    chain = _claim(round, version)
    if round.status != Status.REVIEW or not round.result:
        raise ConflictError("Only a reading that waits for review can be confirmed.")
    before, round.changed_by = round.summary, actor
    round.stand(Status.SCORED, _checked(round, round.result, round.station.behaviour.confirmed))
    round_save(chain, round, "round.confirmed", {"before": before}, actor)


@transaction.atomic
def round_correct(round: Round, version: int, entered: dict[str, Any], reason: str, *, actor: str) -> None:
    _change(_claim(round, version), round, "corrected", _checked(round, entered), reason, actor)


@transaction.atomic
def round_void(round: Round, version: int, reason: str, *, actor: str) -> None:
    chain = _claim(round, version)
    if round.status == Status.VOID:
        raise ConflictError("This round is already void.")
    _change(chain, round, "voided", round.result, reason, actor)


@transaction.atomic
def round_enter(
    station: Station, entered: dict[str, Any], reason: str, *, actor: str, before: Round | None = None
) -> Round:
    """Add a round by hand: the newest, or a missed one in its place."""
    ledger.lock(station.slug)
    if before:
        earlier = station.rounds.filter(place__lt=before.place).order_by("-place").first()
        place = ((earlier.place if earlier else 0) + before.place) / 2
        if place in (before.place, earlier and earlier.place):
            raise ConflictError("No more rounds fit before this one.")
        captured_at = (
            before.captured_at - (before.captured_at - earlier.captured_at) / 2 if earlier else before.captured_at
        )
        round = round_open(station, Origin.HAND, actor=actor, place=place, captured_at=captured_at)
    else:
        round = round_open(station, Origin.HAND, actor=actor)
    round.status = Status.REVIEW
    _change(ledger.lock(station.slug), round, "entered", _checked(round, entered), reason, actor)
    return round


@transaction.atomic
def proposal_decide(round: Round, version: int, *, approve: bool, actor: str) -> None:
    chain = _claim(round, version, proposed=True)
    proposal, round.proposal = round.proposal, None
    assert proposal
    if not approve:
        round_save(chain, round, "round.rejected", {"reason": proposal["reason"]}, actor)
    elif proposal["by"] == actor:
        raise ConflictError("Someone else must approve your change.")
    else:
        _apply(chain, round, proposal, actor)


def _claim(round: Round, version: int, *, proposed: bool = False) -> Chain:
    """Lock the round, and make sure that it is as the person saw it."""
    chain = ledger.lock(round.station_id)
    round.refresh_from_db()
    if round.version != version:
        raise ConflictError(f"{round.changed_by or 'Someone'} changed this round while you looked at it. Look again.")
    if round.held:
        raise ConflictError("This round is not finished yet.")
    if (round.proposal is not None) != proposed:
        raise ConflictError("No change is waiting." if proposed else "A change to this round waits for approval.")
    return chain


def _checked(round: Round, entered: dict[str, Any], check: Callable[[Round, Result], Result] | None = None) -> Result:
    try:
        return (check or round.station.behaviour.corrected)(round, entered) | {"sure": True, "reason": None}
    except ValidationError as error:
        raise RefusalError(explain(error.errors())) from None


def _change(chain: Chain, round: Round, change: Change, result: Result | None, reason: str, actor: str) -> None:
    if not reason.strip():
        raise RefusalError("A change needs a reason.")
    proposal = {"change": change, "result": result, "reason": reason, "by": actor}
    if venue().second_person:
        round.proposal = proposal
        # A worker would leave a round of a newer version pending for ever.
        if round.status == Status.PENDING:
            round.status = Status.REVIEW
        round_save(chain, round, "round.proposed", {"reason": reason}, actor)
    else:
        _apply(chain, round, proposal, actor)


def _apply(chain: Chain, round: Round, proposal: dict[str, Any], actor: str) -> None:
    before, round.changed_by = round.summary, proposal["by"]
    round.stand(Status.VOID if proposal["change"] == "voided" else Status.SCORED, proposal["result"])
    round_save(chain, round, f"round.{proposal['change']}", {"before": before, "reason": proposal["reason"]}, actor)
