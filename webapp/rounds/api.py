from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import File, Header, Router, UploadedFile
from ninja.pagination import LimitOffsetPagination, paginate
from pydantic import Field

from engine import pictures
from webapp.accounts.access import authorise
from webapp.accounts.roles import Can
from webapp.errors import ConflictError, RefusalError
from webapp.ledger.models import Entry
from webapp.rounds import changes
from webapp.rounds.access import round_for
from webapp.rounds.images import image_of_upload
from webapp.rounds.intake import round_submit, rounds_release
from webapp.rounds.models import Image, Origin, Round
from webapp.rounds.schemas import Accepted, Correction, Entered, RoundOut, Seen, Voiding
from webapp.schemas import Done, Id, Slug
from webapp.stations.access import station_for

router = Router(tags=["rounds"])

VIEW_WIDEST_PX = 2048


class Pages(LimitOffsetPagination):
    class Input(LimitOffsetPagination.Input):
        limit: Annotated[int, Field(ge=1, le=1000)] = 100
        offset: Annotated[int, Field(ge=0, le=10**12)] = 0


@router.post("/stations/{slug}/rounds", response={202: Accepted})
def send_picture(
    request: HttpRequest,
    slug: Slug,
    image: File[UploadedFile],
    key: Annotated[str, Header(alias="Idempotency-Key")] = "",  # type: ignore[call-overload,unused-ignore]
) -> Round:
    """Make a round of a picture. The answer comes after the commit; the same key again gives the same round."""
    station, actor = station_for(request, Can.SEND, slug)
    if len(key) > 200 or not key.isprintable():
        raise RefusalError("An Idempotency-Key is at most 200 printable characters.")
    return round_submit(station, Origin.UPLOAD, [image_of_upload(image.read())], key=key, actor=actor)


@router.get("/stations/{slug}/rounds", response=list[RoundOut])
@paginate(Pages)
def list_rounds(request: HttpRequest, slug: Slug) -> QuerySet[Round]:
    """A station's rounds, newest first."""
    return station_for(request, Can.VIEW, slug)[0].rounds.order_by("-place")


@router.post("/stations/{slug}/entries", response={201: RoundOut})
def enter_round(request: HttpRequest, slug: Slug, entered: Entered) -> Round:
    """Enter a round by hand."""
    station, actor = station_for(request, Can.OPERATE, slug)
    before = None if entered.before is None else get_object_or_404(station.rounds, pk=entered.before)
    return changes.round_enter(station, entered.result, entered.reason, actor=actor, before=before)


@router.post("/stations/{slug}/release", response=Done)
def release_rounds(request: HttpRequest, slug: Slug) -> Done:
    """Close betting, so that a withheld result is read and shown."""
    station, actor = station_for(request, Can.OPERATE, slug)
    rounds_release(station, actor=actor)
    return Done()


@router.get("/review", response=list[RoundOut])
@paginate(Pages)
def list_waiting(request: HttpRequest) -> QuerySet[Round]:
    """The rounds that wait for a person, oldest first."""
    authorise(request, Can.VIEW)
    return Round.objects.waiting().order_by("captured_at")


@router.get("/rounds/{id}", response=RoundOut)
def get_round(request: HttpRequest, id: Id) -> Round:
    return round_for(request, Can.VIEW, id)[0]


@router.get("/rounds/{id}/history", response=list[dict[str, Any]])
def get_history(request: HttpRequest, id: Id) -> list[dict[str, Any]]:
    """The round's ledger entries, oldest first."""
    round_for(request, Can.VIEW, id)
    return [entry.as_event() for entry in Entry.objects.filter(subject=id).order_by("number")]


@router.get("/rounds/{id}/images/{index}", url_name="image")
def get_image(request: HttpRequest, id: Id, index: Id, view: bool = False) -> HttpResponse:
    """An image's untouched bytes, counted from 0 as the ledger lists them. `view` converts it for a browser."""
    round, _ = round_for(request, Can.VIEW, id)
    if round.held:
        raise ConflictError("This round is withheld.")
    image = Image.objects.filter(round=round)[min(index, 1000) :].first()
    if image is None or image.expired:
        raise Http404("The image has expired." if image else "There is no such image.")
    data, media_type = bytes(image.data), image.media_type
    if view and (media_type != "image/jpeg" or max(image.width, image.height) > 2 * VIEW_WIDEST_PX):
        data, media_type = pictures.encode_jpeg(pictures.shrink(pictures.decode(data), VIEW_WIDEST_PX)), "image/jpeg"
    name = f"round-{id}-{index}.{media_type.removeprefix('image/')}"
    headers = {"Cache-Control": "private, no-store", "Content-Disposition": f'inline; filename="{name}"'}
    return HttpResponse(data, media_type, headers=headers)


@router.post("/rounds/{id}/confirm", response=RoundOut)
def confirm_round(request: HttpRequest, id: Id, seen: Seen) -> Round:
    round, actor = round_for(request, Can.OPERATE, id)
    changes.round_confirm(round, seen.version, actor=actor)
    return round


@router.post("/rounds/{id}/correct", response=RoundOut)
def correct_round(request: HttpRequest, id: Id, correction: Correction) -> Round:
    round, actor = round_for(request, Can.OPERATE, id)
    changes.round_correct(round, correction.version, correction.result, correction.reason, actor=actor)
    return round


@router.post("/rounds/{id}/void", response=RoundOut)
def void_round(request: HttpRequest, id: Id, voiding: Voiding) -> Round:
    round, actor = round_for(request, Can.OPERATE, id)
    changes.round_void(round, voiding.version, voiding.reason, actor=actor)
    return round


@router.post("/rounds/{id}/approve", response=RoundOut)
def approve_change(request: HttpRequest, id: Id, seen: Seen) -> Round:
    """Approve another person's change."""
    round, actor = round_for(request, Can.OPERATE, id)
    changes.proposal_decide(round, seen.version, approve=True, actor=actor)
    return round


@router.post("/rounds/{id}/reject", response=RoundOut)
def reject_change(request: HttpRequest, id: Id, seen: Seen) -> Round:
    round, actor = round_for(request, Can.OPERATE, id)
    changes.proposal_decide(round, seen.version, approve=False, actor=actor)
    return round
