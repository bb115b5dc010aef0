"""Writing labelled renders, in the form that `evaluate` reads."""

import csv
from collections.abc import Iterable
from pathlib import Path

Sample = tuple[str, bytes, dict[str, str]]
"""A file's name, its contents, and its other cells in the table."""


def write_labelled(folder: Path, samples: Iterable[Sample]) -> None:
    rows = []
    for file, data, cells in samples:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(data)
        rows.append({"file": file, **cells, "labelled_by": "renderer"})
    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([rows[0].keys(), *(row.values() for row in rows)])
