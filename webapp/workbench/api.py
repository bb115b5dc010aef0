"""The workbench's calls. They store nothing."""

from base64 import b64encode
from typing import Literal

import cv2
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from ninja import File, Form, Router, Schema, UploadedFile

from engine import pictures
from engine.types import Picture
from webapp.accounts.access import authorise
from webapp.accounts.roles import Can
from webapp.errors import ConflictError
from webapp.rounds.access import round_for
from webapp.rounds.models import Image, Round
from webapp.schemas import Id, Slug
from webapp.workbench.benches import bench_for

router = Router(tags=["workbench"])


class Subject(Schema):
    round: Id | None = None
    sample: Id = 0


class Shown(Schema):
    result: dict[str, object]
    figures: dict[str, str]
    chosen: dict[str, float]
    html: dict[Literal["summary", "stages"], str]


@router.post("/workbench/{kind}/picture")
def prepare_picture(request: HttpRequest, kind: Slug, image: File[UploadedFile]) -> HttpResponse:
    """The picture as a PNG of the size that the method works at."""
    authorise(request, Can.VIEW)
    picture = pictures.shrink(pictures.decode(image.read()), bench_for(kind).longest_side)
    return HttpResponse(cv2.imencode(".png", picture)[1].tobytes(), "image/png")


@router.post("/workbench/{kind}", response=Shown)
def run_method(
    request: HttpRequest, kind: Slug, source: Form[Subject], image: File[UploadedFile | None] = None
) -> dict[str, object]:
    """Run a paper's method on the image, else a round's picture, else a sample. Further fields set its parameters."""
    authorise(request, Can.VIEW)
    bench = bench_for(kind)
    values, round = bench.values(request.POST), None
    if image:
        picture = pictures.decode(image.read())
    elif source.round is not None:
        round, _ = round_for(request, Can.VIEW, source.round)
        picture = _picture_of(round, kind)
    else:
        picture = bench.sample(source.sample)
    walk = bench.run(picture, values, round)
    stages = [(stage, b64encode(pictures.encode_jpeg(stage.picture, 85)).decode()) for stage in walk.stages]
    context = {"walk": walk, "stages": stages, "result_template": bench.result_template}
    html = {part: render_to_string(f"workbench/{part}.html", context) for part in ("summary", "stages")}
    return {"result": walk.result, "figures": walk.figures, "chosen": walk.chosen, "html": html}


def _picture_of(round: Round, kind: str) -> Picture:
    if round.held:
        raise ConflictError("This round is withheld.")
    if round.station.kind != kind:
        raise ConflictError(f"Round {round.pk} is not from a {kind} station.")
    image = Image.objects.filter(round=round, role=Image.Role.FRAME).last()
    if image is None or image.expired:
        raise Http404("The round's picture has expired." if image else "The round has no picture.")
    return pictures.decode(bytes(image.data))
