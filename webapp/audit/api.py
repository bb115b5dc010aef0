import json
import threading
import time
from collections.abc import Iterator
from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from ninja import Query, Router

from webapp.accounts.access import authorise
from webapp.accounts.roles import Can
from webapp.audit import exports, retention
from webapp.audit.access import confined
from webapp.audit.checkpoints import Checkpoints, checkpoint_write, read_checkpoints
from webapp.audit.events import EventSearch
from webapp.audit.offline.signing import own_public_pem
from webapp.audit.report import Report, shift_report
from webapp.audit.reread import Step, reread_step
from webapp.audit.schemas import FoundEvents, FoundRounds, HoldOut, Kept, NewHold, Paging
from webapp.audit.search import Found, Search, Span
from webapp.audit.verification import verify
from webapp.errors import ConflictError
from webapp.rounds.access import round_for
from webapp.schemas import Done, Id, Label

router = Router(tags=["audit"])

PROGRESS_S = 0.25

_long_answers = threading.BoundedSemaphore(4)
"""Each keeps one of the server's threads, and the tables need the rest."""


@router.get("/audit/rounds", response=FoundRounds)
def search_rounds(request: HttpRequest, search: Query[Search], paging: Query[Paging]) -> Found:
    """The rounds that match, newest first."""
    return confined(request, search)[0].page(paging.limit, paging.before)


@router.get("/audit/events", response=FoundEvents)
def search_events(request: HttpRequest, search: Query[EventSearch], paging: Query[Paging]) -> FoundEvents:
    """The ledger's entries that are about no round, newest first."""
    entries, following = confined(request, search)[0].page(paging.limit, paging.before)
    return FoundEvents(items=[entry.as_event() for entry in entries], next=following)


@router.get("/audit/report", response=Report)
def get_report(request: HttpRequest, span: Query[Span]) -> Report:
    """The shift report. With no time, it is of the present gaming day."""
    return shift_report(confined(request, span)[0])


@router.get("/audit/reread", response=Step)
def reread_rounds(request: HttpRequest, search: Query[Search], method: Label = "", before: Id | None = None) -> Step:
    """Read the matching rounds again for about a second, changing nothing. Pass `next` as `before` to go on."""
    return reread_step(confined(request, search)[0], method or None, before)


@router.get("/audit/export.csv")
def export_csv(request: HttpRequest, search: Query[Search]) -> StreamingHttpResponse:
    """The rounds that match, oldest first. The ledger records the export."""
    return _export(request, search, "csv", "text/csv; charset=utf-8")


@router.get("/audit/export.zip")
def export_bundle(request: HttpRequest, search: Query[Search]) -> StreamingHttpResponse:
    """A signed evidence bundle of the rounds that match. The ledger records the export."""
    return _export(request, search, "zip", "application/zip")


@router.post("/audit/verify")
def verify_record(request: HttpRequest, kept: Kept) -> StreamingHttpResponse:
    """Check the whole record. Each line is the findings so far as JSON; the last has a `progress` of 1."""
    authorise(request, Can.VIEW)
    files = [] if kept.checkpoint is None else [("that you gave", kept.checkpoint.encode(errors="replace"))]
    return _stream(_findings(read_checkpoints(files)), "application/x-ndjson", {"X-Accel-Buffering": "no"})


@router.get("/audit/checkpoint")
def get_checkpoint(request: HttpRequest) -> HttpResponse:
    """A checkpoint signed this moment, to keep where the operator cannot reach it."""
    authorise(request, Can.VIEW)
    name = f"checkpoint-{timezone.now():%Y-%m-%dT%H%M%SZ}.json"
    return HttpResponse(checkpoint_write(), "application/json", headers=_saved_as(name))


@router.get("/audit/key")
def get_key(request: HttpRequest) -> HttpResponse:
    """The public half of the signing key."""
    authorise(request, Can.VIEW)
    return HttpResponse(own_public_pem(), "application/x-pem-file", headers=_saved_as("tablewatch-key.pem"))


@router.get("/audit/holds", response=list[HoldOut])
def list_holds(request: HttpRequest) -> list[retention.Hold]:
    """The incident holds in force."""
    authorise(request, Can.VIEW)
    return retention.holds()


@router.post("/audit/holds", response={201: HoldOut})
def place_hold(request: HttpRequest, hold: NewHold) -> retention.Hold:
    """Keep the images of a round, a station or a time from expiring."""
    span = hold if hold.round is None else retention.span_of(round_for(request, Can.OPERATE, hold.round)[0])
    span, actor = confined(request, span, Can.OPERATE)
    return retention.hold_place(span, hold.reason, actor=actor)


@router.post("/audit/holds/{id}/lift", response=Done)
def lift_hold(request: HttpRequest, id: Id) -> Done:
    """Let the held images expire. Those that are overdue go at once."""
    retention.hold_lift(id, actor=authorise(request, Can.ADMINISTER).name)
    return Done()


def _export(request: HttpRequest, search: Search, format: exports.Format, media_type: str) -> StreamingHttpResponse:
    search, actor = confined(request, search)
    words = ["round", search.round] if search.round else ["rounds", search.station, search.day]
    name = "-".join(str(word) for word in words if word)
    return _stream(exports.export(search, format, actor=actor), media_type, _saved_as(f"{name}.{format}"))


def _findings(checkpoints: Checkpoints) -> Iterator[bytes]:
    due = 0.0
    for findings in verify(checkpoints):
        if findings.progress == 1 or time.monotonic() > due:
            due = time.monotonic() + PROGRESS_S
            yield f"{json.dumps(asdict(findings))}\n".encode()


def _stream(chunks: Iterator[bytes], media_type: str, headers: dict[str, str]) -> StreamingHttpResponse:
    def guarded() -> Iterator[bytes]:
        if not _long_answers.acquire(blocking=False):
            raise ConflictError("Several exports or checks are running. Try again when one has ended.")
        try:
            first = next(chunks)
            yield b""
            yield first
            yield from chunks
        finally:
            _long_answers.release()

    # Started here, so that a refusal still becomes the answer's status.
    next(started := guarded())
    return StreamingHttpResponse(started, content_type=media_type, headers=headers)


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "private, no-store"}
