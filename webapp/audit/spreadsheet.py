"""Rounds as CSV."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from webapp.audit.search import Search
from webapp.ledger.models import Entry
from webapp.ledger.services import stamp
from webapp.rounds.models import Round, Status

COLUMNS = (
    *("round", "station", "captured_at", "venue_time", "gaming_day", "status", "result", "total", "machine_read"),
    *("machine_sure", "origin", "dealer", "equipment", "changed_by", "reason", "model"),
)
BATCH = 500


def csv_chunks(search: Search) -> Iterator[bytes]:
    # Without the mark, Excel reads the file in the machine's old code page.
    yield codecs.BOM_UTF8 + ",".join(COLUMNS).encode() + b"\r\n"
    for rounds in search.batches(BATCH, without=("options", "result", "attempted_at")):
        reasons = _reasons(rounds)
        yield _lines(_row(round, reasons.get(round.pk, ""), search) for round in rounds)


def as_text(words: str) -> str:
    """A spreadsheet makes a formula of =1+1, a date of 3-4 and 7 of 007, but leaves them be after an apostrophe."""
    return words if not words or words[0].isalpha() else f"'{words}"


def _row(round: Round, reason: str, search: Search) -> list[object]:
    clock, reading = search.clock, round.reading
    return [
        round.pk,
        as_text(round.station_id),
        stamp(round.captured_at),
        round.captured_at.astimezone(clock.zone).isoformat(" ")[:19],
        clock.day_of(round.captured_at),
        round.status,
        round.summary,
        round.total,
        reading and round.station.behaviour.summarise(reading)[0],
        reading and ("yes" if reading["sure"] else "no"),
        round.origin,
        *map(
            as_text,
            (
                round.dealer,
                round.equipment,
                round.changed_by,
                round.reason if round.status == Status.REVIEW else reason,
            ),
        ),
        round.model,
    ]


def _reasons(rounds: Sequence[Round]) -> dict[int | None, str]:
    """Why each changed round stands as it does."""
    changed = Entry.objects.filter(subject__in=[round.pk for round in rounds if round.changed_by]).order_by("number")
    standing = ("round.corrected", "round.voided", "round.entered", "round.confirmed")
    return {entry.subject: entry.details.get("reason", "") for entry in changed if entry.type in standing}


def _lines(rows: Iterable[list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode()
