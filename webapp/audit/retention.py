"""Image expiry, and the incident holds that stop it. A hold is its ledger entries, and is stored nowhere else."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from webapp.audit.offline.rounds import EXPIRED
from webapp.audit.search import INSTANT, Span
from webapp.errors import ConflictError, RefusalError
from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM, Entry
from webapp.rounds.models import Image, Round, Status
from webapp.stations.venue import venue

PLACED, LIFTED = "hold.placed", "hold.lifted"
IMAGES_AT_ONCE = 400


@dataclass(frozen=True)
class Hold:
    id: int
    station: str | None
    since: datetime | None
    until: datetime | None
    reason: str
    placed_by: str
    placed_at: datetime

    @classmethod
    def of(cls, entry: Entry) -> "Hold":
        data = entry.details
        since, until = (data[end] and datetime.fromisoformat(data[end]) for end in ("since", "until"))
        return cls(entry.number, data["station"], since, until, data["reason"], entry.actor, entry.time)

    @property
    def covers(self) -> Q:
        """Of images."""
        limits = {"station": self.station, "captured_at__gte": self.since, "captured_at__lt": self.until}
        return Q(**{f"round__{name}": value for name, value in limits.items() if value})


def holds() -> list[Hold]:
    """Those in force, newest first."""
    lifted = {entry.details["id"] for entry in Entry.objects.filter(type=LIFTED)}
    placed = Entry.objects.filter(type=PLACED).order_by("-number")
    return [Hold.of(entry) for entry in placed if entry.number not in lifted]


def span_of(round: Round) -> Span:
    return Span(station=round.station_id, since=round.captured_at, until=round.captured_at + INSTANT)


def hold_place(span: Span, reason: str, *, actor: str) -> Hold:
    since, until = (end and ledger.stamp(end) for end in span.bounds())
    if not (span.station or since or until):
        raise RefusalError("A hold needs a station or a time.")
    if not reason:
        raise RefusalError("A hold needs a reason.")
    data = {"station": span.station, "since": since, "until": until, "reason": reason}
    return Hold.of(ledger.append(SYSTEM, PLACED, data, actor=actor))


@transaction.atomic
def hold_lift(id: int, *, actor: str) -> None:
    chain = ledger.lock(SYSTEM)
    if all(hold.id != id for hold in holds()):
        raise ConflictError(f"There is no hold {id} in force.")
    ledger.append(chain, LIFTED, {"id": id}, actor=actor)


def images_expire() -> None:
    """Delete some of the images that are due. Call it again for more."""
    if not venue().keep_images_days:
        return
    by_station = defaultdict(set)
    for station, round_id in _due().values_list("round__station", "round")[:IMAGES_AT_ONCE]:
        by_station[station].add(round_id)
    for station, round_ids in by_station.items():
        _expire(station, round_ids)


def _due() -> QuerySet[Image]:
    """A round that is unread, or waits for a person, still needs its images."""
    if not (days := venue().keep_images_days):
        return Image.objects.none()
    cutoff = timezone.now() - timedelta(days=days)
    due = Image.objects.filter(expired=False, round__captured_at__lt=cutoff, round__waits=False)
    # Ids follow time nearly enough, and this spares a look at every image that is not yet due.
    if first_kept := Round.objects.filter(captured_at__gte=cutoff).order_by("captured_at").first():
        due = due.filter(round__lt=first_kept.pk)
    for hold in holds():
        due = due.exclude(hold.covers)
    return due.exclude(round__status=Status.PENDING).order_by("round")


@transaction.atomic
def _expire(station: str, round_ids: set[int]) -> None:
    chain = ledger.lock(station)
    ledger.lock(SYSTEM)  # Holds and settings change under this one.
    images = list(_due().filter(round__in=round_ids).values_list("pk", "round", "sha256"))
    Image.objects.filter(pk__in=[pk for pk, _, _ in images]).update(expired=True, data=b"")
    reason = f"Its images were older than {venue().keep_images_days} days."
    for round_id, own in groupby(images, itemgetter(1)):
        ledger.append(chain, EXPIRED, {"sha256": [sha256 for _, _, sha256 in own], "reason": reason}, subject=round_id)
