from datetime import datetime
from typing import Annotated, Any, Literal
from zoneinfo import available_timezones

import segno
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from pydantic import field_validator

from devices.cameras.owner import CameraOwner
from engine.pictures import encode_jpeg, shrink
from webapp.accounts import invitations
from webapp.accounts.access import authorise, principal_of
from webapp.accounts.roles import Can, Role
from webapp.errors import RefusalError
from webapp.schemas import Done, Given, Id, Label, Name, Slug, Text
from webapp.stations import alerts, services, video
from webapp.stations.access import station_for
from webapp.stations.models import Alert, Station, Venue
from webapp.stations.venue import venue, venue_change

router = Router(tags=["stations"])

PREVIEW_WAIT_S = 6


class NewStation(Given):
    slug: Label = Field("", description="Made from the name if empty.")
    kind: Label
    name: Label = ""
    source: Text = ""
    options: dict[str, Any] = {}


class StationChange(Given):
    name: Name = ""
    source: Text = ""
    options: dict[str, Any] = {}
    retired: bool = False


class Shift(Given):
    dealer: Label = ""
    equipment: Label = Field("", description="The dice set.")


class StationOut(Schema):
    slug: str
    name: str
    kind: str
    state: str
    source: str = Field(validation_alias="shown_source")
    options: dict[str, Any]
    dealer: str
    equipment: str


class Source(Given):
    source: Text


class Device(Given):
    role: Literal["phone", "screen"]


class Pairing(Schema):
    link: str
    qr: str = Field(description="The link as a QR code, in a data URI.")
    local_only: bool = Field(description="True when other devices cannot reach the link: serve with --lan.")


class AlertOut(Schema):
    id: int
    station: str | None = Field(validation_alias="station_id")
    type: str
    message: str
    raised_at: datetime


class VenueSettings(Schema):
    time_zone: Label
    day_starts: Annotated[int, Field(ge=0, le=23)]
    second_person: bool
    keep_images_days: Annotated[int, Field(ge=1, le=36500)] | None

    @field_validator("time_zone")
    @classmethod
    def is_known(cls, name: str) -> str:
        if name not in available_timezones():
            raise ValueError("Use a zone's name, such as Europe/London")
        return name


@router.get("/stations", response=list[StationOut])
def list_stations(request: HttpRequest) -> QuerySet[Station]:
    principal = principal_of(request)
    own = principal.station if principal else ""
    authorise(request, Can.VIEW, own)
    return Station.objects.filter(slug=own) if own else Station.objects.all()


@router.post("/stations", response={201: StationOut})
def add_station(request: HttpRequest, station: NewStation) -> Station:
    return services.station_add(**station.model_dump(), actor=authorise(request, Can.ADMINISTER).name)


@router.get("/stations/{slug}", response=StationOut)
def get_station(request: HttpRequest, slug: Slug) -> Station:
    return station_for(request, Can.VIEW, slug)[0]


@router.post("/stations/{slug}", response=StationOut)
def change_station(request: HttpRequest, slug: Slug, change: StationChange) -> Station:
    """Change the fields that are given, and leave the rest."""
    _, actor = station_for(request, Can.ADMINISTER, slug)
    return services.station_change(slug, actor=actor, **change.model_dump(exclude_unset=True))


@router.post("/stations/{slug}/shift", response=StationOut)
def change_shift(request: HttpRequest, slug: Slug, shift: Shift) -> Station:
    """Record a change of dealer or dice set. Later rounds carry it."""
    _, actor = station_for(request, Can.OPERATE, slug)
    return services.station_change(slug, actor=actor, **shift.model_dump(exclude_unset=True))


@router.post("/stations/{slug}/key", response=Done)
def press_key(request: HttpRequest, slug: Slug) -> Done:
    """The dealer's key: make a round of what lies under the camera."""
    station, actor = station_for(request, Can.OPERATE, slug)
    services.station_press_key(station, actor=actor)
    return Done()


@router.post("/stations/{slug}/pairings", response=Pairing)
def pair_device(request: HttpRequest, slug: Slug, device: Device) -> Pairing:
    """Get a link, good once and for five minutes, that pairs a phone or a screen with this station."""
    _, actor = station_for(request, Can.OPERATE, slug)
    path = invitations.invite_device(Role(device.role), slug, actor=actor)
    link = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    local_only = not settings.PUBLIC_URL and request.get_host().startswith(("localhost", "127.", "[::1]"))
    return Pairing(link=link, qr=segno.make(link).svg_data_uri(scale=6, light="#fff"), local_only=local_only)


@router.post("/previews")
def preview_source(request: HttpRequest, camera: Source) -> HttpResponse:
    """One JPEG from a camera that is not yet a station's."""
    authorise(request, Can.ADMINISTER)
    if not camera.source:
        raise RefusalError("Give a camera's source to preview.")
    owner = CameraOwner(services.checked_source(camera.source, allow_files=False))
    owner.start()
    frame = owner.next_frame(0, PREVIEW_WAIT_S)
    problem = owner.problem
    owner.stop()
    if frame is None:
        raise RefusalError(problem or "The camera sent no picture.")
    return HttpResponse(encode_jpeg(shrink(frame.pixels, video.WIDEST_PX)), "image/jpeg")


@router.get("/alerts", response=list[AlertOut])
def list_alerts(request: HttpRequest) -> QuerySet[Alert]:
    """The alerts that nobody has acknowledged."""
    authorise(request, Can.VIEW)
    return alerts.open_alerts()


@router.post("/alerts/{id}/acknowledge", response=Done)
def acknowledge_alert(request: HttpRequest, id: Id) -> Done:
    station = Alert.objects.filter(pk=id).values_list("station", flat=True).first()
    actor = authorise(request, Can.OPERATE, station).name
    alerts.alert_acknowledge(get_object_or_404(Alert, pk=id), actor=actor)
    return Done()


@router.get("/venue", response=VenueSettings)
def get_venue(request: HttpRequest) -> Venue:
    authorise(request, Can.VIEW)
    return venue()


@router.post("/venue", response=VenueSettings)
def change_venue(request: HttpRequest, changed: VenueSettings) -> Venue:
    return venue_change(actor=authorise(request, Can.ADMINISTER).name, **changed.model_dump())
