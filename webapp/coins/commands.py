"""`read coins`, `evaluate coins` and the coin samples. They need no server and store nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path

import click
import numpy as np

from engine import pictures
from engine.coins import reader
from engine.coins.types import NAMES, OTHER, US_COINS
from engine.coins.vq import method as vq
from engine.coins.vq.codebook import Codebook
from engine.types import Picture, Watcher
from webapp.batch import files
from webapp.batch.cores import progress
from webapp.batch.evaluation import Verdict, evaluate_labels, paired, picture_bytes, sheet_option
from webapp.batch.reading import Reader, Result, files_argument, json_option, method_option, read_files
from webapp.batch.samples import Sample, write_labelled
from webapp.coins.labels import COLUMN, parse_coins, rows_of

_SAMPLE_TRAYS = 6
_SAMPLES_A_COIN = 5
_CENTS = {design.name: design.cents for design in US_COINS}

_labelled = click.Path(exists=True, path_type=Path)
_method_option = method_option(reader.METHODS, reader.DEFAULT_METHOD, papers="vq")
_train_option = click.option(
    "--train",
    type=_labelled,
    metavar="FOLDER",
    help="Train vq on these pictures first: a folder for each coin, or a table of labels.",
)


@click.command()
@files_argument
@_method_option
@_train_option
@json_option
def read(paths: Sequence[str], method: str, train: Path | None, as_json: bool) -> None:
    """Count the coins in pictures, folders or clips: one line a picture, and one a still tray for a clip."""
    read_files(paths, _reader(method, train), as_json=as_json)


@click.command()
@click.argument("labels", metavar="LABELS.csv", type=_labelled)
@_method_option
@_train_option
@sheet_option
@json_option
def evaluate(labels: Path, method: str, train: Path | None, sheet: Path | None, as_json: bool) -> None:
    """Score the reader on the pictures of a table with the columns file and coins, such as "a.jpg,dime penny".

    A folder that holds a folder for each coin will do too. A picture is right if every name is; one coin that is sure
    and not in the label makes it "sure and wrong".
    """
    rows = rows_of(labels)
    evaluate_labels(rows, COLUMN, parse_coins, partial(_judge, _reader(method, train)), sheet=sheet, as_json=as_json)


def write_samples(folder: Path) -> None:
    """Write labelled renders into `folder`/coins: trays, and upright tails to train and test the paper's method on."""
    write_labelled(folder / "coins", _samples(np.random.default_rng(0)))


def _samples(rng: np.random.Generator) -> Iterator[Sample]:
    from engine.coins import likeness

    drawn = {f"trays/{number + 1}.jpg": likeness.tray(rng) for number in range(_SAMPLE_TRAYS)}
    for part, name, number in product(("train", "test"), _CENTS, range(_SAMPLES_A_COIN)):
        drawn[f"{part}/{name}/{number + 1}.jpg"] = likeness.upright_tail(name, rng), [name]
    for file, (picture, names) in drawn.items():
        cells = {COLUMN: " ".join(sorted(names)), "kind": "scene" if len(names) > 1 else "single", "source": "drawn"}
        yield file, pictures.encode_jpeg(picture), cells


def _reader(method: str, train: Path | None) -> Reader:
    if train and method != "vq":
        raise click.UsageError("--train needs --method vq. The default reader is taught on the Coins page.")
    try:
        codebook = vq.train(_examples(train)) if train else None
    except ValueError as error:
        raise click.ClickException(f"{train}: {error}.") from None
    return Reader(partial(_read, method, codebook), _describe, _watcher)


def _examples(labels: Path) -> Iterator[tuple[str, Picture]]:
    labelled = [(row, row.parse(COLUMN, parse_coins)) for row in rows_of(labels)]
    for row, names in progress(labelled, total=len(labelled), unit="picture"):
        if len(names) != 1:
            raise row.error(f"{row['file']}: the paper's method learns from pictures of one coin each.")
        try:
            yield names[0], pictures.decode(picture_bytes(row))
        except (files.FileError, pictures.PictureError) as error:
            raise row.error(f"{row['file']}: {error}") from None


def _read(method: str, codebook: Codebook | None, frames: Sequence[Picture]) -> Result:
    return reader.read(frames, method=method, codebook=codebook).as_json()


def _watcher() -> Watcher:
    from engine.coins.watcher import TrayWatcher

    return TrayWatcher()


def _describe(result: Result) -> str:
    counts = Counter(coin["name"] for coin in result["coins"])
    listed = ", ".join(f"{counts[name]} {name}" for name in NAMES if counts[name])
    return f"{listed} = ${result['cents'] / 100:.2f}" if counts else "no coins"


def _judge(coin_reader: Reader, picture: Picture, names: list[str]) -> Verdict:
    result = coin_reader.timed([picture])
    coins = result["coins"]
    found = sorted(coin["name"] for coin in coins)
    sure_money = Counter(coin["name"] for coin in coins if coin["sure"] and coin["name"] != OTHER)
    return Verdict(
        right=found == names,
        ms=result["ms"],
        said=_describe(result),
        sure=result["sure"],
        reason=result["reason"],
        sure_and_wrong=bool(sure_money - Counter(names)),
        also={"total exact": result["cents"] == sum(_CENTS.get(name, 0) for name in names)},
        pairs=paired(names, found),
        marks=[(coin["x"], coin["y"], coin["radius"], coin["name"] + "?" * (not coin["sure"])) for coin in coins],
    )
