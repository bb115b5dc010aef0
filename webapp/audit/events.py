"""The ledger's entries that are about no round: sign-ins, settings, alerts, outages, exports."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet
from pydantic import Field

from webapp.audit.search import Span, Words
from webapp.errors import RefusalError
from webapp.ledger.models import Entry
from webapp.ledger.services import stamp

TOPICS = {
    "user": "Sign-ins and people",
    "token": "Tokens",
    "station": "Stations, dealers and dice sets",
    "venue": "The venue's settings",
    "camera": "Cameras",
    "outage": "Outages",
    "clock": "The clock",
    "alert": "Alerts",
    "model": "Models",
    "export": "Exports",
    "hold": "Incident holds",
    "backup": "Backups and restores",
}


def events() -> QuerySet[Entry]:
    """Newest first."""
    return Entry.objects.filter(subject=None).order_by("-at", "-id")


class EventSearch(Span):
    type: Words | None = Field(None, description="A type, as user.signed_in, or its first word.")
    actor: Words | None = None

    def page(self, size: int, before: int | None = None) -> tuple[list[Entry], int | None]:
        """Some entries, and the `before` that gives the next ones."""
        since, until = (end and stamp(end) for end in self.bounds())
        limits = {"chain": self.station, "actor": self.actor, "at__gte": since, "at__lt": until}
        found = events().filter(**{name: value for name, value in limits.items() if value})
        if self.type:
            found = found.filter(Q(type=self.type) | Q(type__startswith=f"{self.type}."))
        if before is not None:
            if not (mark := Entry.objects.filter(pk=before).first()):
                raise RefusalError("That page of events does not exist.")
            found = found.filter(at__lte=mark.at).exclude(at=mark.at, id__gte=before)
        entries = list(found[: size + 1])
        return entries[:size], entries[size - 1].pk if len(entries) > size else None


def in_words(data: dict[str, Any]) -> Iterator[str]:
    """An entry's data as short phrases, in which a change gives only what differs."""
    for name, value in data.items():
        if not isinstance(value, dict):
            if value not in (None, ""):
                yield f"{name}: {value}"
        elif value.keys() != {"from", "to"}:
            yield from in_words(value)
        elif isinstance(old := value["from"], dict) and isinstance(new := value["to"], dict):
            differing = (key for key in new if old.get(key) != new[key])
            yield from in_words({key: {"from": old.get(key), "to": new[key]} for key in differing})
        else:
            old, new = ("none" if value[end] in (None, "") else value[end] for end in ("from", "to"))
            yield f"{name}: {old} → {new}"
