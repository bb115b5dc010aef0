"""CSV tables as people save them."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import click

Value = TypeVar("Value")

table_path = click.Path(exists=True, dir_okay=False, path_type=Path)

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50


class TableError(click.ClickException):
    """Ends a command with the message and exit status 1."""


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]
    """Trimmed text, by the lower-case name of the column."""

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def parse(self, column: str, parser: Callable[[str], Value]) -> Value:
        """The cell through `parser`, whose ValueError should say what the column holds."""
        try:
            return parser(self[column])
        except ValueError as error:
            raise self.error(f"can't use {self[column]!r} as {column}: {error}") from error

    def error(self, message: str) -> TableError:
        return TableError(f"{self.path}, line {self.line}: {message}")


def read_table(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows under the header that names `columns`, whatever the separator, letter case, titles and empty rows."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise TableError(f'{path} is not UTF-8 text: save it as "CSV UTF-8".') from error
    except OSError as error:
        raise TableError(f"{path}: {error.strerror}") from error
    separator, header_line, names = _header(path, text, columns)
    rows = []
    for line, cells in _records(path, text, separator):
        if line <= header_line or not any(cells) or _names(cells) == names:
            continue
        row = Row(path, line, dict(zip(names, cells, strict=False)))
        if any(cells[len(names) :]):
            raise row.error(f"more cells than the header has names. Put quotes round a cell that holds {separator!r}.")
        if missing := [column for column in columns if column not in row.cells]:
            if cells[0].startswith("#"):
                continue
            raise row.error(f"the row has no {missing[0]} cell.")
        rows.append(row)
    if not rows:
        raise TableError(f"{path} has no rows under its header.")
    return rows


def _header(path: Path, text: str, columns: Sequence[str]) -> tuple[str, int, list[str]]:
    lines = enumerate(islice(io.StringIO(text), _HEADER_WITHIN), 1)
    guesses = [
        (separator, number, _names(next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])))
        for number, line in lines
        for separator in _SEPARATORS
    ]
    separator, number, names = max(guesses, key=lambda guess: len({*columns} & {*guess[2]}), default=(",", 1, []))
    if missing := [column for column in columns if column not in names]:
        raise TableError(f"{path} has no column {missing[0]!r}: its header must name {', '.join(columns)}.")
    if twice := [column for column in columns if names.count(column) > 1]:
        raise TableError(f"{path}, line {number}: two columns are named {twice[0]!r}.")
    return separator, number, names


def _names(cells: list[str]) -> list[str]:
    return [cell.strip("\ufeff").strip().lower() for cell in cells]


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it starts."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"{path}, line {line}: the quotes don't pair up ({error}).") from error
