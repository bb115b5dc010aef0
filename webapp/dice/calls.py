"""Each roll's call. Calls are worked out from the rounds whenever they are shown and never stored, so a correction,
a void or an inserted roll changes all that followed it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.dice import games
from webapp.rounds.models import Round, Status

LOOK_BACK = 40


@dataclass(frozen=True)
class Called:
    round: Round
    call: games.Call | None
    """None for a roll that is void or not settled."""
    point: int | None = None
    """At craps, the point after this roll."""
    provisional: bool = False
    """Whether an unsettled roll, this one or an earlier, may yet change the call or the point."""


def called(rounds: Sequence[Round]) -> list[Called]:
    """The calls of consecutive rounds of one station, newest first as they are given."""
    calls: list[Called] = []
    point, provisional = None, False
    for round in reversed([*rounds, *_lead_up(rounds[-1])] if rounds else []):
        faces = round.result["faces"] if round.status == Status.SCORED and round.result else None
        if round.options["game"] != "craps":
            point, provisional = None, False
            rule = games.sic_bo if round.options["game"] == "sic bo" else games.totals
            calls.append(Called(round, rule(faces) if faces else None, provisional=_is_unsettled(round)))
            continue
        call = games.craps(faces, point) if faces else None
        point = call.point if call else point
        provisional = provisional or _is_unsettled(round)
        calls.append(Called(round, call, point, provisional))
        provisional = provisional and not _starts_afresh(round)
    return calls[: -len(rounds) - 1 : -1]


def _is_unsettled(round: Round) -> bool:
    return round.waits or round.status == Status.PENDING


def _starts_afresh(round: Round) -> bool:
    """After any seven comes a come-out, whatever went before."""
    return round.options["game"] != "craps" or (round.status == Status.SCORED and round.total == 7 and not round.waits)


def _lead_up(round: Round) -> Iterator[Round]:
    """The earlier rounds that this one's call depends on, newest first."""
    if round.options["game"] != "craps":
        return
    earlier = Round.objects.filter(station=round.station_id).order_by("-place")
    while batch := list(earlier.filter(place__lt=round.place)[:LOOK_BACK]):
        for round in batch:
            if _starts_afresh(round):
                return
            yield round
