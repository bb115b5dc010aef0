"""The body of every `evaluate` command."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from statistics import median
from typing import Any, TypeVar

import click

from engine import pictures
from webapp.batch import files, report
from webapp.batch.cores import each, say
from webapp.batch.tables import Row, read_table, table_path

Label = TypeVar("Label")

labels_argument = click.argument("labels", metavar="LABELS.csv", type=table_path)
sheet_option = click.option(
    "--sheet",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the picture of the failures.  [default: a new temporary file]",
)


@dataclass(frozen=True)
class Verdict:
    """How a reader did on one picture."""

    right: bool
    ms: float
    said: str
    """The reading in a few words."""
    sure: bool | None = None
    """None for a reader that has no notion of it."""
    reason: str | None = None
    sure_and_wrong: bool = False
    """Set it where a second reading of the picture, or a part of this one, was so."""
    also: dict[str, bool] = field(default_factory=dict)
    """More columns for the table, each shown as a share of the pictures."""
    pairs: Sequence[tuple[str, str]] = ()
    """(label, reading) for the confusion table."""
    marks: Sequence[report.Mark] = ()

    @property
    def misled(self) -> bool:
        return self.sure_and_wrong or (bool(self.sure) and not self.right)


def evaluate_labels(
    labels: Path | Sequence[Row],
    column: str,
    parse: Callable[[str], Label],
    judge: Callable[[Any, Label], Verdict],
    *,
    sheet: Path | None,
    as_json: bool = False,
    decode: Callable[[bytes], Any] = pictures.decode,
) -> None:
    """Judge each picture against its parsed `column`, and report by source: the first folder of its `file`.

    `judge` and `decode` must pickle. Exits with 1 if any picture couldn't be read.
    """
    rows = read_table(labels, ["file", column]) if isinstance(labels, Path) else labels
    examples = [(row, row.parse(column, parse)) for row in rows]
    outcomes = each(partial(_judge_row, judge, decode, column), examples, unit="picture")
    by_source: dict[str, list[Verdict]] = {}
    failures: list[tuple[Verdict, bytes]] = []
    for row, outcome in zip(rows, outcomes, strict=True):
        if isinstance(outcome, str):
            say(row.error(f"{row['file']}: {outcome}").message, err=True)
            continue
        verdict, tile = outcome
        by_source.setdefault(_source(row), []).append(verdict)
        if tile:
            failures.append((verdict, tile))
    verdicts = [verdict for judged in by_source.values() for verdict in judged]
    if verdicts:
        _print_report([*sorted(by_source.items()), ("all", verdicts)], as_json)
    if failures:
        _write_failures(failures, sheet)
    if len(verdicts) < len(rows):
        raise click.ClickException(f"{len(rows) - len(verdicts)} of {len(rows)} pictures couldn't be read.")


def paired(labelled: Sequence[object], found: Sequence[object]) -> list[tuple[str, str]]:
    """Labels give no places, so equal ones pair first and the rest in order."""
    labels, readings = Counter(map(str, labelled)), Counter(map(str, found))
    same = [(each, each) for each in (labels & readings).elements()]
    return same + list(zip_longest((labels - readings).elements(), (readings - labels).elements(), fillvalue="none"))


def picture_bytes(row: Row) -> bytes:
    if not row["file"]:
        raise files.FileError("the file cell is empty")
    return files.picture_bytes(row.path.parent / _file(row))


def _file(row: Row) -> PurePosixPath:
    return PurePosixPath(row["file"].replace("\\", "/"))


def _source(row: Row) -> str:
    file = _file(row)
    return file.parent.name if file.is_absolute() else (file.parts[0] if len(file.parts) > 1 else ".")


def _judge_row(
    judge: Callable[[Any, Label], Verdict], decode: Callable[[bytes], Any], column: str, example: tuple[Row, Label]
) -> tuple[Verdict, bytes | None] | str:
    """The verdict with a tile if it is a failure, or why the picture can't be read."""
    row, label = example
    try:
        data = picture_bytes(row)
        decoded = decode(data)
    except (files.FileError, pictures.PictureError) as error:
        return str(error)
    verdict = judge(decoded, label)
    if verdict.right and not verdict.misled and all(verdict.also.values()):
        return verdict, None
    picture = decoded if decode is pictures.decode else pictures.decode(data)
    note = "SURE AND WRONG" if verdict.misled else verdict.reason or ""
    caption = [row["file"][-52:], f"label {row[column] or 'none'}, read {verdict.said}", note]
    return verdict, report.tile(picture, verdict.marks, caption)


def _figures(verdicts: list[Verdict]) -> dict[str, float]:
    figures: dict[str, float] = {"pictures": len(verdicts), "right": sum(verdict.right for verdict in verdicts)}
    for name in dict.fromkeys(name for verdict in verdicts for name in verdict.also):
        figures[name] = sum(verdict.also.get(name, False) for verdict in verdicts)
    if any(verdict.sure is not None for verdict in verdicts):
        figures["sure"] = sum(bool(verdict.sure) for verdict in verdicts)
        figures["sure and wrong"] = sum(verdict.misled for verdict in verdicts)
    return {**figures, "median ms": round(median(verdict.ms for verdict in verdicts), 1)}


def _print_report(groups: list[tuple[str, list[Verdict]]], as_json: bool) -> None:
    figures = [(source, _figures(verdicts)) for source, verdicts in groups]
    if as_json:
        for source, counts in figures:
            say(json.dumps({"source": source, **{name.replace(" ", "_"): n for name, n in counts.items()}}))
        return

    def cell(counts: dict[str, float], name: str) -> object:
        if name in ("pictures", "sure and wrong", "median ms") or name not in counts:
            return counts.get(name, "-")
        return report.share(int(counts[name]), int(counts["pictures"]))

    names = list(figures[-1][1])
    rows = [[source, *(cell(counts, name) for name in names)] for source, counts in figures]
    say(report.format_table(["source", *names], rows))
    if pairs := [pair for verdict in groups[-1][1] for pair in verdict.pairs]:
        say(f"\n{report.format_confusion(pairs)}")


def _write_failures(failures: list[tuple[Verdict, bytes]], sheet: Path | None) -> None:
    failures.sort(key=lambda failure: (not failure[0].misled, failure[0].right))
    sheet = sheet or Path(tempfile.mkdtemp(prefix="tablewatch-")) / "failures.jpg"
    try:
        report.write_sheet([tile for _, tile in failures], sheet)
    except OSError as error:
        raise click.FileError(str(sheet), error.strerror) from error
    say(f"\nFailures, worst first ({min(len(failures), report.MAX_TILES)} of {len(failures)}): {sheet}", err=True)
