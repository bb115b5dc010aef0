"""Tables for the terminal, and a sheet of pictures to look at."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from engine import pictures
from engine.types import Picture

Mark = tuple[float, float, float, str]
"""A ring to draw: x, y, radius and its label."""

MAX_TILES = 120

_TILE_WIDTH, _TILE_HEIGHT, _LINE_HEIGHT, _CAPTION_LINES, _COLUMNS = 400, 300, 18, 3, 5
_RING, _TEXT = (0, 220, 255), (235, 235, 235)


def format_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns: the first to the left, the rest to the right."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines)


def format_confusion(pairs: Iterable[tuple[str, str]]) -> str:
    """Counts of (label, reading), labels down the side."""
    counts = Counter(pairs)
    names = sorted({name for pair in counts for name in pair})
    rows = [[label, *(counts[label, read] or "." for read in names)] for label in names]
    return format_table(["label \\ read", *names], rows)


def share(hits: int, of: int) -> str:
    return f"{hits / of:.1%}" if of else "-"


def tile(picture: Picture, marks: Iterable[Mark], caption: Sequence[str]) -> bytes:
    """One entry of a sheet, as a JPEG so that thousands fit in memory."""
    height, width = picture.shape[:2]
    small = pictures.shrink(picture, int(max(height, width) * min(_TILE_WIDTH / width, _TILE_HEIGHT / height)))
    small, scale = small[:_TILE_HEIGHT, :_TILE_WIDTH], small.shape[1] / width
    out = np.zeros((_TILE_HEIGHT + _CAPTION_LINES * _LINE_HEIGHT + 8, _TILE_WIDTH + 4, 3), np.uint8)
    out[: small.shape[0], : small.shape[1]] = small
    for x, y, radius, label in marks:
        cv2.circle(out, (round(x * scale), round(y * scale)), round(radius * scale), _RING, 1, cv2.LINE_AA)
        _write(out, label, (x + radius) * scale + 2, y * scale, _RING)
    for number, line in enumerate(caption[:_CAPTION_LINES], 1):
        _write(out, line, 2, _TILE_HEIGHT + number * _LINE_HEIGHT, _TEXT)
    return pictures.encode_jpeg(out)


def write_sheet(tiles: Sequence[bytes], path: Path) -> None:
    drawn = [pictures.decode(data) for data in tiles[:MAX_TILES]]
    columns = min(_COLUMNS, len(drawn))
    drawn += [np.zeros_like(drawn[0])] * (-len(drawn) % columns)
    sheet = np.vstack([np.hstack(drawn[start : start + columns]) for start in range(0, len(drawn), columns)])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(".png" if path.suffix.lower() == ".png" else ".jpg", sheet)[1].tobytes())


def _write(out: Picture, text: str, x: float, y: float, colour: tuple[int, int, int]) -> None:
    cv2.putText(out, text, (round(x), round(y)), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA)
