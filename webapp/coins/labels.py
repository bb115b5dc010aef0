"""Labelled pictures of coins: a table, or a folder that holds a folder for each coin."""

import re
from collections.abc import Sequence
from pathlib import Path

from engine.coins.types import NAMES
from webapp.batch import files
from webapp.batch.tables import Row, TableError, read_table

COLUMN = "coins"
_SPELLINGS = {spelt: name for name in NAMES for spelt in (name, f"{name}s")} | {"pennies": "penny"}
_CHOICES = f"{', '.join(NAMES[:-1])} or {NAMES[-1]}"


class _Filed(Row):
    """A picture that its folder labels. It has no line to name."""

    def error(self, message: str) -> TableError:
        return TableError(f"{self.path.parent}: {message}")


def rows_of(labels: Path) -> Sequence[Row]:
    if not labels.is_dir():
        return read_table(labels, ["file", COLUMN])
    if (table := labels / "labels.csv").is_file():
        return rows_of(table)
    found = [Path(file).relative_to(labels) for file in files.walk([str(labels)])]
    if found == [Path()]:
        raise TableError(f"{labels} holds no pictures.")
    return [_Filed(table, 0, {"file": file.as_posix(), COLUMN: _name_of(labels, file)}) for file in found]


def parse_coins(text: str) -> list[str]:
    words = re.findall(r"[^\s,;\[\]'\"]+", text.lower())
    if not all(word in _SPELLINGS for word in words):
        raise ValueError(f"write {_CHOICES} for each coin, with spaces between them, or nothing for an empty tray")
    return sorted(_SPELLINGS[word] for word in words)


def _name_of(folder: Path, file: Path) -> str:
    names = {_SPELLINGS.get(part.strip().lower(), "") for part in file.parts[:-1]} - {""}
    if len(names) != 1:
        raise TableError(f"{folder / file}: put each picture under one folder named {_CHOICES}.")
    return names.pop()
