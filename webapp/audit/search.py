"""A search of the rounds. The same fields are a page's URL, the API's parameters and the command's options."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import islice
from typing import Annotated, Any, Literal, Self, TypeVar, get_args
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Concat, Replace
from django.utils import timezone
from pydantic import AfterValidator, BaseModel, Field, StringConstraints, ValidationError, model_validator

from webapp.errors import RefusalError, explain
from webapp.ledger.models import Entry
from webapp.rounds.models import Origin, Round, Status
from webapp.schemas import PRINTABLE, Id, Label, Slug
from webapp.stations.models import Station
from webapp.stations.venue import venue

NONE = "(none)"
"""As a dealer or a dice set, finds the rounds that name none."""
Change = Literal["confirmed", "corrected", "voided", "entered", "proposed", "rejected"]
CHANGES = get_args(Change)
MOST_COUNTED = 2000
INSTANT = timedelta(microseconds=1)

When = TypeVar("When", bound=date)


def _plausible(when: When) -> When:
    if not 1970 <= when.year < 9000:
        raise ValueError("The year is out of range")
    return when


Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=PRINTABLE)]
Time = Annotated[datetime, AfterValidator(_plausible)]


class Clock:
    """The venue's time zone and gaming day."""

    def __init__(self) -> None:
        settings = venue()
        self.zone, self.day_starts = ZoneInfo(settings.time_zone), settings.day_starts

    def start_of(self, day: date) -> datetime:
        return datetime.combine(day, time(self.day_starts), self.zone)

    def day_of(self, moment: datetime) -> date:
        return (moment.astimezone(self.zone) - timedelta(hours=self.day_starts)).date()

    def aware(self, moment: datetime) -> datetime:
        return moment if timezone.is_aware(moment) else moment.replace(tzinfo=self.zone)


class Span(BaseModel):
    """A station and a time, each of which may be left open."""

    station: Slug | None = None
    day: Annotated[date, AfterValidator(_plausible)] | None = Field(
        default=None, description="A gaming day, as 2026-03-14."
    )
    since: Time | None = Field(default=None, description="From this time on. With no offset, it is the venue's time.")
    until: Time | None = Field(default=None, description="Before this time.")

    @model_validator(mode="before")
    @classmethod
    def without_blanks(cls, given: Any) -> Any:
        """A form sends the fields that were left empty too."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None and str(value).strip()}

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise RefusalError(explain(error.errors())) from None

    @cached_property
    def clock(self) -> Clock:
        return Clock()

    @property
    def given(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

    def bounds(self) -> tuple[datetime | None, datetime | None]:
        """Refuses a station that does not exist, and a time that ends before it starts."""
        if self.station and not Station.objects.filter(slug=self.station).exists():
            raise RefusalError(f"There is no station {self.station}.")
        starts, ends = ([self.clock.aware(moment)] if moment else [] for moment in (self.since, self.until))
        if self.day:
            starts.append(self.clock.start_of(self.day))
            ends.append(self.clock.start_of(self.day + timedelta(days=1)))
        since, until = max(starts, default=None), min(ends, default=None)
        if since and until and since >= until:
            raise RefusalError("No time is left between since, until and the gaming day.")
        return since, until


@dataclass(frozen=True)
class Found:
    items: list[Round]
    count: int
    """Of these and the older ones, up to MOST_COUNTED."""
    exact: bool
    next: int | None


class Search(Span):
    round: Id | None = Field(default=None, description="One round's id.")
    status: Status | None = None
    origin: Origin | None = None
    dealer: Label | None = Field(default=None, description=f"The whole name, or {NONE}.")
    equipment: Label | None = Field(default=None, description=f"The dice set, or {NONE}.")
    result: Words | None = Field(default=None, description="The whole result, as 2 3 5.")
    face: Words | None = Field(default=None, description="One word of the result.")
    total: Annotated[int, Field(gt=-(2**31), lt=2**31)] | None = None
    change: Change | None = Field(default=None, description="What was done to it, at any time.")
    changed_by: Words | None = Field(default=None, description="Anyone who did one of those things to it.")

    def rounds(self, before: int | None = None) -> QuerySet[Round]:
        """Newest first: all, or those that follow the round `before` in that order."""
        since, until = self.bounds()
        rounds = Round.objects.order_by("-captured_at", "-id")
        if before is not None:
            if not (mark := Round.objects.filter(pk=before).values_list("captured_at", flat=True).first()):
                raise RefusalError(f"There is no round {before}.")
            until = min(mark + INSTANT, until or mark + INSTANT)
            rounds = rounds.exclude(captured_at=mark, id__gte=before)
        # SQLite tests them in this order: first those that turn away most rounds, last the costly one.
        rounds = rounds.filter(
            *_equal(pk=self.round, captured_at__gte=since, captured_at__lt=until, total=self.total),
            *_equal(dealer=self.dealer, equipment=self.equipment, origin=self.origin),
            *_equal(summary__in=self.result and _spellings(self.result), summary__icontains=self.face),
            *_equal(station=self.station, status=self.status),
        )
        if self.face:
            words = Concat(Value(" "), Replace("summary", Value(",")), Value(" "), output_field=TextField())
            rounds = rounds.alias(words=words).filter(words__icontains=f" {self.face} ")
        if self.change or self.changed_by:
            types = [f"round.{change}" for change in CHANGES if self.change in (None, change)]
            entries = Entry.objects.filter(type__in=types)
            entries = entries.filter(actor=self.changed_by) if self.changed_by else entries
            rounds = rounds.filter(pk__in=entries.values("subject"))
        return rounds

    def page(self, size: int, before: int | None = None) -> Found:
        ids = list(self.rounds(before).values_list("pk", flat=True)[: MOST_COUNTED + 1])
        items = Round.objects.select_related("station").in_bulk(ids[:size])
        return Found(
            items=[items[id] for id in ids[:size]],
            count=min(len(ids), MOST_COUNTED),
            exact=len(ids) <= MOST_COUNTED,
            next=ids[size - 1] if len(ids) > size else None,
        )

    def batches(self, size: int, without: Iterable[str] = ()) -> Iterator[list[Round]]:
        """Every round, oldest first. Fields named in `without` are fetched only if they are used."""
        stations = Station.objects.in_bulk()
        rounds = self.rounds().reverse().defer(*without).iterator(size)
        while batch := list(islice(rounds, size)):
            for round in batch:
                round.station = stations[round.station_id]
            yield batch


def _equal(**values: object) -> list[Q]:
    return [Q((name, "" if value == NONE else value)) for name, value in values.items() if value is not None]


def _spellings(result: str) -> set[str]:
    """As typed, and with its words in order, so that 5,2 finds 2 5."""
    return {result, result.lower(), " ".join(sorted(re.split(r"[\s,+-]+", result.lower())))}
