from typing import Annotated

from django.http import Http404, HttpRequest
from ninja import Field, Router, Schema

from engine.dice.bias import ALPHA
from webapp.accounts.roles import Can
from webapp.dice import setup
from webapp.dice.calls import called
from webapp.dice.options import Region
from webapp.dice.tally import tally
from webapp.rounds.models import Round
from webapp.schemas import Done, Given, Id, Label, Slug
from webapp.stations.access import station_for
from webapp.stations.models import Station

router = Router(tags=["dice"])


class Call(Schema):
    words: str
    wins: list[str]
    loses: list[str]
    pushes: list[str]


class CalledRoll(Schema):
    round: int
    call: Call | None = Field(description="Null for a roll that is void or not settled.")
    point: int | None
    provisional: bool


class Bias(Schema):
    dice_set: str
    faces: list[int]
    totals: dict[int, int]
    voids: int
    evidence: float
    threshold: float = 1 / ALPHA
    biased: bool


class TestThrows(Given):
    rounds: list[Id] = Field([], max_length=setup.MOST_THROWS)
    region: Region | None = None


class Advice(Schema):
    die_size: float | None
    notes: list[str]


def _table_for(request: HttpRequest, permission: Can, slug: str) -> tuple[Station, str]:
    station, actor = station_for(request, permission, slug)
    if station.kind != "dice":
        raise Http404(f"{slug} is not a dice table.")
    return station, actor


def _throws(station: Station, asked: TestThrows) -> list[Round]:
    return list(station.rounds.filter(pk__in=asked.rounds).order_by("place"))


@router.get("/stations/{slug}/calls", response=list[CalledRoll])
def list_calls(request: HttpRequest, slug: Slug, limit: Annotated[int, Field(ge=1, le=1000)] = 20) -> list[object]:
    """The latest rolls' calls and bets, newest first."""
    rounds = list(_table_for(request, Can.VIEW, slug)[0].rounds.order_by("-place")[:limit])
    return [vars(each) | {"round": each.round.pk} for each in called(rounds)]


@router.get("/stations/{slug}/bias", response=Bias)
def get_bias(request: HttpRequest, slug: Slug, dice_set: Label | None = None) -> object:
    """The test for bias on one dice set: by default, the one in play."""
    station, _ = _table_for(request, Can.VIEW, slug)
    return tally(station, station.equipment if dice_set is None else dice_set)


@router.post("/stations/{slug}/advice", response=Advice)
def get_advice(request: HttpRequest, slug: Slug, throws: TestThrows) -> object:
    """Advice on the camera, from rounds that were test throws. Changes nothing."""
    station, _ = _table_for(request, Can.ADMINISTER, slug)
    return setup.advice_on(station, _throws(station, throws), throws.region)[0]


@router.post("/stations/{slug}/setup", response=Done)
def finish_setup(request: HttpRequest, slug: Slug, throws: TestThrows) -> Done:
    """Keep the region and the measured die size, and void the test throws."""
    station, actor = _table_for(request, Can.ADMINISTER, slug)
    setup.setup_finish(station, _throws(station, throws), throws.region, actor=actor)
    return Done()
