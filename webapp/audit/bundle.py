"""Writes an evidence bundle: rounds with their images and ledger entries, pages to read them on, and a signature."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any

from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import Coalesce
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify

from engine import pictures
from webapp.audit.chains import chain_fault
from webapp.audit.checkpoints import Checkpoints
from webapp.audit.offline.archive import Writer
from webapp.audit.offline.bundles import BUNDLE, RECORDS, record_faults
from webapp.audit.offline.findings import Findings
from webapp.audit.search import Search
from webapp.audit.spreadsheet import csv_chunks
from webapp.ledger.hashing import GENESIS
from webapp.ledger.models import Entry
from webapp.rounds.models import Image, Round

PAGE_ROUNDS = 200
BROWSERS_SHOW = ("image/jpeg", "image/png", "image/webp")
VIEW_WIDEST_PX = 2048
HASHED = ("previous", "chain", "number", "at", "type", "actor", "data", "hash")


class Bundle:
    def __init__(self, search: Search, receipt: Entry, checkpoints: Checkpoints) -> None:
        """`receipt` is the ledger's entry for this export."""
        self.search, self.receipt, self.checkpoints = search, receipt, checkpoints
        self.archive = Writer()
        self.findings = Findings(checkpoints.signer, faults=list(checkpoints.faults))
        self.first_numbers: dict[str, int] = {}

    def chunks(self) -> Iterator[bytes]:
        """Call it in a snapshot."""
        yield from self.archive.stream("rounds.csv", csv_chunks(self.search))
        count = self.search.rounds().count()
        pages = -(-count // PAGE_ROUNDS)
        first_page: list[dict[str, Any]] = []
        for page, rounds in enumerate(self.search.batches(PAGE_ROUNDS), 1):
            exhibits = _exhibits(rounds)
            for exhibit in exhibits:
                yield from self._images(exhibit)
            yield self.archive.add(f"{RECORDS}{page}.jsonl", b"".join(map(self._record, exhibits)))
            if page == 1:
                first_page = exhibits
            else:
                yield self.archive.add(f"page-{page}.html", self._page(exhibits, page, pages, count))

        # Signing vouches for these entries, so first make sure that they lead to the checkpoints and the head.
        for chain, number in self.first_numbers.items():
            self.findings.note(filter(None, [chain_fault(chain, self.checkpoints.marks[chain], number - 1)]))
        yield self.archive.add("index.html", self._page(first_page, 1, pages, count))
        receipt = self.receipt
        about = {"at": receipt.at, "by": receipt.actor, "entry": receipt.number, "search": self.search.given}
        yield self.archive.seal(BUNDLE, about | {"rounds": count, "faults": self.findings.faults})

    def _images(self, exhibit: dict[str, Any]) -> Iterator[bytes]:
        round = exhibit["round"]
        for index, image in enumerate(exhibit["images"]):
            if round.held or image.expired:
                exhibit["files"].append(None)
                continue
            data = bytes(Image.objects.values_list("data", flat=True).get(pk=image.pk))
            view = f"images/{round.pk}-{index}.{slugify(image.media_type.removeprefix('image/'))}"
            exhibit["files"].append(view)
            yield self.archive.add(view, data, compress=False)
            if image.media_type not in BROWSERS_SHOW:
                with suppress(pictures.PictureError):
                    data = pictures.encode_jpeg(pictures.shrink(pictures.decode(data), VIEW_WIDEST_PX))
                    yield self.archive.add(view := f"views/{round.pk}-{index}.jpeg", data, compress=False)
            exhibit[image.role] = {"image": image, "view": view}

    def _record(self, exhibit: dict[str, Any]) -> bytes:
        round, entries = exhibit["round"], exhibit["history"]
        record = {
            "id": round.pk,
            "round": round.facts() | round.shown() | {"station": round.station_id, "reading": round.reading},
            "withheld": round.held,
            "images": [
                image.facts() | {"expired": image.expired, "file": file}
                for image, file in zip(exhibit["images"], exhibit["files"], strict=True)
            ],
            "entries": [{key: getattr(entry, key) for key in HASHED} for entry in entries],
        }
        exhibit["faults"] = list(record_faults(record, self.archive.hashes))
        for entry in entries:
            self.first_numbers[entry.chain] = min(entry.number, self.first_numbers.get(entry.chain, entry.number))
        self.findings.note(exhibit["faults"])
        return json.dumps(record, separators=(",", ":")).encode() + b"\n"

    def _page(self, exhibits: list[dict[str, Any]], page: int, pages: int, count: int) -> bytes:
        context = {
            "style": (files("frontend") / "static/css/tablewatch.css").read_text("utf-8"),
            "exhibits": exhibits,
            "page": page,
            "pages": pages,
            "later_pages": range(2, pages + 1),
            "count": count,
            "search": self.search.given,
            "receipt": self.receipt,
            "findings": self.findings,
        }
        with timezone.override(self.search.clock.zone):
            return render_to_string("audit/bundle.html", context).encode()


def _exhibits(rounds: Sequence[Round]) -> list[dict[str, Any]]:
    ids = [round.pk for round in rounds]
    before = Entry.objects.filter(chain=OuterRef("chain"), number=OuterRef("number") - 1).values("hash")
    previous = Coalesce(Subquery(before), Value(GENESIS))
    history, images = defaultdict(list), defaultdict(list)
    for entry in Entry.objects.filter(subject__in=ids).annotate(previous=previous).order_by("subject", "number"):
        history[entry.subject].append(entry)
    for image in Image.objects.filter(round__in=ids).defer("data"):
        images[image.round_id].append(image)
    return [{"round": each, "history": history[each.pk], "images": images[each.pk], "files": []} for each in rounds]
