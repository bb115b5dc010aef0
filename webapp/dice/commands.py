"""`read dice`, `evaluate dice` and the dice samples. They need no server and store nothing."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np

from engine import pictures
from engine.dice import reader
from engine.types import Picture, Watcher
from webapp.batch.evaluation import Verdict, evaluate_labels, labels_argument, paired, sheet_option
from webapp.batch.reading import Reader, Result, files_argument, json_option, method_option, read_files
from webapp.batch.samples import Sample, write_labelled

_SAMPLES_A_TABLE = 6

_method_option = method_option(reader.METHODS, reader.DEFAULT_METHOD, papers="grey")


@click.command()
@files_argument
@click.option("--count", type=click.IntRange(min=1), help="How many dice there should be.")
@_method_option
@json_option
def read(paths: Sequence[str], count: int | None, method: str, as_json: bool) -> None:
    """Read the dice in pictures, folders or clips: one line a picture, and one a roll for a clip."""
    read_files(paths, _reader(method, count), as_json=as_json)


@click.command()
@labels_argument
@_method_option
@sheet_option
@json_option
def evaluate(labels: Path, method: str, sheet: Path | None, as_json: bool) -> None:
    """Score the reader on the pictures of a table with the columns file and faces, such as "a.jpg,2 3 5".

    Each picture is read with its count and without. Either reading counts towards "sure and wrong".
    """
    evaluate_labels(labels, "faces", _parse_faces, partial(_judge, method), sheet=sheet, as_json=as_json)


def write_samples(folder: Path) -> None:
    """Write labelled renders of four tables into `folder`/dice."""
    write_labelled(folder / "dice", _samples(np.random.default_rng(0)))


def _samples(rng: np.random.Generator) -> Iterator[Sample]:
    from engine.dice.render import layout, presets

    rigs = {"plain": presets.controlled(), "felt": presets.felt(), "craps": presets.craps(), "sic-bo": presets.sic_bo()}
    for (name, rig), count in zip(rigs.items(), (4, 5, 2, 3), strict=True):
        for number in range(1, _SAMPLES_A_TABLE + 1):
            faces = sorted(rng.integers(1, 7, count).tolist())
            jpeg = pictures.encode_jpeg(rig.draw(layout.scattered(rig, faces, rng), noise=rng))
            yield f"{name}/{number}.jpg", jpeg, {"faces": _in_words(faces), "view": "top", "source": name}


def _reader(method: str, count: int | None) -> Reader:
    return Reader(partial(_read, method, count), _describe, partial(_watcher, method, count))


def _read(method: str, count: int | None, frames: Sequence[Picture]) -> Result:
    return reader.read(frames, method=method, count=count).as_json()


def _watcher(method: str, count: int | None) -> Watcher:
    from engine.dice.watcher import DiceWatcher

    return DiceWatcher(count=count, method=method)


def _describe(result: Result) -> str:
    faces = result["faces"]
    return _in_words(faces) + (f" = {sum(faces)}" if len(faces) > 1 else "")


def _in_words(faces: Sequence[int]) -> str:
    return " ".join(map(str, faces)) or "no dice"


def _parse_faces(text: str) -> list[int]:
    faces = [re.fullmatch(r"([1-6])(\.0+)?", face) for face in re.findall(r"[^\s,;\[\]]+", text)]
    if not all(faces):
        raise ValueError("write numbers from 1 to 6 with spaces between them, or nothing for an empty table")
    return sorted(int(face[1]) for face in faces if face)


def _judge(method: str, picture: Picture, faces: list[int]) -> Verdict:
    free = _reader(method, None).timed([picture])
    counted = _reader(method, len(faces)).timed([picture]) if faces else free
    shown = free if counted["faces"] == faces else counted
    return Verdict(
        right=counted["faces"] == faces,
        ms=counted["ms"],
        said=_in_words(shown["faces"]) + (" with no count" if shown is not counted else ""),
        sure=counted["sure"],
        reason=shown["reason"],
        sure_and_wrong=free["sure"] and free["faces"] != faces,
        also={"right without count": free["faces"] == faces},
        pairs=paired(faces, counted["faces"]),
        marks=[(die["x"], die["y"], 0.75 * die["size"], str(die["face"])) for die in shown["dice"]],
    )
