"""Checks the whole record: the chains against the checkpoints, then all that is shown against the chains."""

import hashlib
import heapq
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import DatabaseError
from django.db.models import JSONField, TextField
from django.db.models.functions import Cast
from django.forms.models import model_to_dict
from pydantic_core import from_json

from webapp.audit.chains import STEP, BrokenChainError, follow
from webapp.audit.checkpoints import Checkpoints
from webapp.audit.offline.findings import Findings
from webapp.audit.offline.rounds import round_faults
from webapp.audit.snapshot import snapshot
from webapp.ledger.models import SYSTEM, Chain, Entry
from webapp.ledger.services import stamp
from webapp.rounds.models import FACTS, IMAGE_FACTS, SHOWN, Image, Round, Status
from webapp.stations.models import Station, Venue
from webapp.stations.services import described
from webapp.stations.venue import venue

COMPARED = ("station", "captured_at", *FACTS, *SHOWN, "reading", "waits")
CHAINS_SHARE = 0.3
"""Of the time, roughly."""
IMAGES_AT_ONCE = 4


def verify(checkpoints: Checkpoints) -> Iterator[Findings]:
    """Gives the same findings again and again as they grow. They are final at a progress of 1."""
    findings = Findings(checkpoints.signer, checkpoints.newest)
    findings.note(checkpoints.faults)
    with snapshot():
        try:
            yield from _check(checkpoints, findings)
        except (DatabaseError, ValueError, TypeError) as error:
            findings.note([f"The database is damaged, so the check stopped: {error}"])
    findings.progress = 1
    yield findings


def _check(checkpoints: Checkpoints, findings: Findings) -> Iterator[Findings]:
    lengths = dict(Chain.objects.values_list("name", "length"))
    total = sum(lengths.values()) + 1
    for name in sorted({*lengths, *checkpoints.marks, *Entry.objects.values_list("chain", flat=True).distinct()}):
        try:
            for count in follow(name, checkpoints.marks[name]):
                findings.entries += count
                findings.progress = CHAINS_SHARE * min(findings.entries / total, 1)
                yield findings
        except BrokenChainError as error:
            findings.note([str(error)])

    total = Round.objects.count() + 1
    for id, parts in groupby(heapq.merge(_rounds(), _entries(), _images(), key=itemgetter(0)), itemgetter(0)):
        found: dict[type, list[Any]] = {Round: [], Entry: [], Image: []}
        for _, model, row in parts:
            found[model].append(row)
        findings.note(round_faults(id, next(iter(found[Round]), None), found[Entry], found[Image]))
        findings.rounds += 1
        findings.images += sum(not image["expired"] for image in found[Image])
        if findings.rounds % STEP == 0 or found[Image]:
            findings.progress = CHAINS_SHARE + (1 - CHAINS_SHARE) * min(findings.rounds / total, 0.99)
            yield findings

    hidden = Round.objects.filter(held=True).exclude(status=Status.PENDING).values_list("pk", flat=True)
    findings.note(f"Round {id} is marked as withheld, though it is finished." for id in hidden.iterator())
    findings.note(_settings_faults())


def _rounds() -> Iterator[tuple[int, type, Any]]:
    # Parsed here, because pydantic's parser is three times as fast as the one that Django uses.
    nested = [name for name in COMPARED if isinstance(Round._meta.get_field(name), JSONField)]
    columns = [Cast(name, TextField()) if name in nested else name for name in COMPARED]
    for id, *values in Round.objects.order_by("pk").values_list("pk", *columns).iterator(STEP):
        shown = dict(zip(COMPARED, values, strict=True))
        shown["captured_at"] = shown["captured_at"] and stamp(shown["captured_at"])
        for name in nested:
            shown[name] = shown[name] and from_json(shown[name])
        yield id, Round, shown


def _entries() -> Iterator[tuple[Any, type, Any]]:
    entries = Entry.objects.filter(subject__isnull=False).order_by("subject", "number")
    for row in entries.values_list("subject", "chain", "number", "type", "data").iterator(STEP):
        yield row[0], Entry, row[1:]


def _images() -> Iterator[tuple[int, type, Any]]:
    images = Image.objects.order_by("round", "id").values("round", "expired", "data", *IMAGE_FACTS)
    for image in images.iterator(IMAGES_AT_ONCE):
        data = image.pop("data")
        # SQLite gives text if that is what someone put there.
        found = hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()
        yield image["round"], Image, image | {"found": None if image["expired"] else found}


def _settings_faults() -> Iterator[str]:
    # The venue's time zone is the machine's until someone changes it, so the ledger need not hold it.
    recorded = {SYSTEM: model_to_dict(Venue(), exclude=["id", "time_zone"])}
    changes = Entry.objects.filter(type__in=["station.added", "station.changed", "venue.changed"]).order_by("number")
    for chain, type, text in changes.values_list("chain", "type", "data").iterator(STEP):
        data = from_json(text)
        if type != "station.added":
            data = {name: change.get("to") for name, change in data.items()}
        recorded.setdefault(chain, {}).update(data)
    shown = {station.slug: described(station) for station in Station.objects.all()} | {SYSTEM: model_to_dict(venue())}
    for name in sorted(shown.keys() | recorded.keys()):
        if name not in shown or name not in recorded:
            yield f"The station {name} was {'added' if name in shown else 'deleted'}."
        elif differing := [key for key, value in recorded[name].items() if shown[name].get(key, value) != value]:
            yield f"The settings of {'the venue' if name == SYSTEM else name} were altered: {', '.join(differing)}."
