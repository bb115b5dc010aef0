from typing import Annotated, Literal

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile

from engine.coins.types import Coin
from engine.types import Picture
from webapp.accounts.access import authorise
from webapp.accounts.roles import Can
from webapp.coins import jars, teaching
from webapp.coins.kind import Currency
from webapp.coins.models import Design, Example, Mark
from webapp.errors import ConflictError, RefusalError
from webapp.rounds.models import Image, Status
from webapp.schemas import Done, Given, Id, Name, Slug
from webapp.stations.access import station_for
from webapp.stations.models import Station
from webapp.stations.services import station_change

router = Router(tags=["coins"])

MOST_PICTURES = 30


class Batch(Schema):
    round: int = Field(validation_alias="last.id", description="The tray that stands for it.")
    cents: int | None = Field(validation_alias="last.cents")
    status: str = Field(validation_alias="last.status")
    queried: int | None = Field(
        None, validation_alias="queried.id", description="An earlier tray that it may not include."
    )
    open: bool


class Jar(Schema):
    cents: int = Field(description="Of the coins that are sure.")
    counts: dict[str, int]
    batches: list[Batch]


class JarChange(Given):
    round: Id
    action: Literal["jar", "batch", "agreed", "undo", "keep"] = Field(
        description="End the jar or the batch with this round; agree that it replaces the earlier trays; "
        "void its whole batch; or keep it and void the trays after it."
    )


class KnownCoin(Given):
    name: Name


class DesignOut(Schema):
    name: str
    cents: int
    currency: str
    diameter_mm: float


class NewDesign(Schema):
    name: Annotated[str, Field(pattern=r"^\w[\w .-]{0,29}$")]
    cents: Annotated[int, Field(ge=0, le=1_000_000)]
    currency: Currency = teaching.DOLLAR
    diameter_mm: Annotated[float, Field(ge=5, le=100)]


def _tray_for(request: HttpRequest, permission: Can, slug: str) -> tuple[Station, str]:
    station, actor = station_for(request, permission, slug)
    if station.kind != "coins":
        raise Http404(f"{slug} is not a coin tray.")
    return station, actor


def _crops(pictures: list[UploadedFile]) -> list[Picture]:
    if len(pictures) > MOST_PICTURES:
        raise RefusalError(f"Send at most {MOST_PICTURES} pictures at a time.")
    return teaching.crops_of([(file.name or "A picture", file.read()) for file in pictures])


@router.get("/stations/{slug}/jar", response=Jar)
def get_jar(request: HttpRequest, slug: Slug) -> jars.Jar:
    """The jar that is being counted."""
    return jars.jar_of(_tray_for(request, Can.VIEW, slug)[0])


@router.post("/stations/{slug}/jar", response=Jar)
def change_jar(request: HttpRequest, slug: Slug, change: JarChange) -> jars.Jar:
    station, actor = _tray_for(request, Can.OPERATE, slug)
    round = get_object_or_404(station.rounds, pk=change.round)
    if change.action in ("undo", "keep"):
        jars.batch_undo(round, keep=change.action == "keep", actor=actor)
    else:
        jars.jar_mark(round, Mark.Type(change.action), actor=actor)
    return jars.jar_of(station)


@router.post("/stations/{slug}/scale", response=Done)
def set_scale(request: HttpRequest, slug: Slug, known: KnownCoin) -> Done:
    """Set the station's scale from its last round, which shows this one coin."""
    station, actor = _tray_for(request, Can.OPERATE, slug)
    last = station.rounds.exclude(status=Status.VOID).order_by("-place").first()
    coins = (last.reading or {}).get("coins", []) if last else []
    if not last or len(coins) != 1:
        raise ConflictError("Put one coin alone on the tray, and wait for it to be read.")
    if not (design := teaching.designs().get(known.name)):
        raise RefusalError(f"There is no coin called {known.name}.")
    size = last.images.filter(role=Image.Role.FRAME).values_list("width", "height").last()
    scale = design.diameter_mm / Coin.from_json(coins[0]).outline.diameter
    station_change(slug, options={"mm_per_pixel": scale, "frame_size": size}, actor=actor)
    return Done()


@router.get("/coins", response=list[DesignOut])
def list_designs(request: HttpRequest) -> list[Design]:
    authorise(request, Can.VIEW)
    return list(teaching.designs().values())


@router.post("/coins", response={201: DesignOut})
def add_design(request: HttpRequest, new: Form[NewDesign], pictures: File[list[UploadedFile]]) -> Design:
    """Add a coin or token from pictures that show nothing else round. The job `coins.retrain` then learns it."""
    actor = authorise(request, Can.OPERATE).name
    design = Design(**new.model_dump() | {"name": new.name.strip().lower()})
    teaching.design_add(design, _crops(pictures), actor=actor)
    return design


@router.post("/coins/remove", response=Done)
def remove_design(request: HttpRequest, known: KnownCoin) -> Done:
    actor = authorise(request, Can.OPERATE).name
    teaching.design_remove(get_object_or_404(Design, name=known.name), actor=actor)
    return Done()


@router.post("/coins/examples", response=Done)
def add_examples(request: HttpRequest, known: Form[KnownCoin], pictures: File[list[UploadedFile]]) -> Done:
    """Add examples of a known coin, or of `other`."""
    actor = authorise(request, Can.OPERATE).name
    teaching.examples_add(known.name, _crops(pictures), actor=actor)
    return Done()


@router.get("/coins/examples/{id}")
def get_example(request: HttpRequest, id: Id) -> HttpResponse:
    authorise(request, Can.VIEW)
    png = bytes(get_object_or_404(Example, pk=id).png)
    return HttpResponse(png, "image/png", headers={"Cache-Control": "private, max-age=3600"})


@router.post("/coins/examples/{id}/remove", response=Done)
def remove_example(request: HttpRequest, id: Id) -> Done:
    actor = authorise(request, Can.OPERATE).name
    teaching.example_remove(get_object_or_404(Example, pk=id), actor=actor)
    return Done()
