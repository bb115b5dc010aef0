"""`read hand`, `evaluate hand` and the hand samples. They need no server and store nothing."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_args

import click
import cv2
import numpy as np
from numpy.typing import NDArray

from engine import pictures
from engine.hands import classifiers
from engine.hands.depth import DepthReader
from engine.hands.reader import HandReader
from engine.hands.shapes import Shape
from engine.hands.types import Hand
from engine.hands.weights import WeightsError
from engine.rps.rules import MOVES
from webapp.batch.evaluation import Verdict, evaluate_labels, labels_argument, sheet_option
from webapp.batch.reading import Reader, Result, files_argument, json_option, read_files
from webapp.batch.samples import Sample, write_labelled
from webapp.home import weights_folder

_SAMPLES_A_SHAPE = 3


@click.command()
@files_argument
@json_option
def read(paths: Sequence[str], as_json: bool) -> None:
    """Read the hand in pictures, folders or clips: rock, paper, scissors or none.

    A one-channel picture is taken as depth: 16-bit millimetres, or 8 bits with darker nearer.
    """
    read_files(paths, _READER, as_json=as_json)


@click.command()
@labels_argument
@sheet_option
@json_option
def evaluate(labels: Path, sheet: Path | None, as_json: bool) -> None:
    """Score the reader on the pictures of a table with the columns file and gesture, such as "a.jpg,rock".

    A move that isn't the label counts as "sure and wrong"; none for a move is only not right.
    """
    evaluate_labels(labels, "gesture", _parse_gesture, _judge, sheet=sheet, as_json=as_json, decode=_decode)


def write_samples(folder: Path) -> None:
    """Write labelled depth pictures of drawn hands into `folder`/hands. Reading them needs no fetched weights."""
    write_labelled(folder / "hands", _samples(np.random.default_rng(0)))


def _samples(rng: np.random.Generator) -> Iterator[Sample]:
    from engine.hands.drawn import depth as drawing

    for shape in get_args(Shape):
        cells = {"gesture": shape if shape in MOVES else "none", "kind": "depth", "source": "drawn"}
        for number in range(1, _SAMPLES_A_SHAPE + 1):
            scene = drawing.room()
            drawing.visitor(shape, rng, (rng.uniform(200, 400), rng.uniform(180, 280), rng.uniform(700, 1100)), scene)
            yield (
                f"depth/{shape}-{number}.png",
                cv2.imencode(".png", drawing.sensed(scene, rng, 0.5))[1].tobytes(),
                cells,
            )


def _decode(data: bytes) -> NDArray[Any]:
    """Also loads the model that the picture needs, which keeps that out of the time of reading it."""
    if (depth := pictures.decode_depth(data)) is not None:
        return depth
    picture = pictures.decode(data)
    _colour_reader()
    return picture


@cache
def _colour_reader() -> HandReader:
    try:
        return HandReader(weights_folder())
    except WeightsError as error:
        raise pictures.PictureError(str(error)) from None


def _find(pixels: NDArray[Any]) -> Hand | None:
    depth_reader = DepthReader(classifiers.shipped())
    if not pixels.any():
        return None
    return next(iter(depth_reader.find(pixels)), None) if pixels.ndim == 2 else _colour_reader().read(pixels)


def _read(frames: Sequence[NDArray[Any]]) -> Result:
    if not (hand := _find(frames[-1])):
        return {"gesture": "none", "hand": None}
    x, y = hand.centre
    where = {"x": round(x), "y": round(y), "size": round(hand.size), "distance_mm": hand.distance_mm}
    return {
        "gesture": hand.gesture,
        "hand": {"confidence": round(hand.confidence, 3), "fingers": hand.fingers, **where},
    }


def _describe(result: Result) -> str:
    return str(result["gesture"]) if result["hand"] else "none (no hand)"


def _parse_gesture(text: str) -> str:
    if text.lower() not in (*MOVES, "none"):
        raise ValueError("write rock, paper, scissors or none")
    return text.lower()


def _judge(pixels: NDArray[Any], gesture: str) -> Verdict:
    result = _READER.timed([pixels])
    said, hand = result["gesture"], result["hand"]
    return Verdict(
        right=said == gesture,
        ms=result["ms"],
        said=_describe(result),
        sure=said != "none",
        pairs=[(gesture, said)],
        marks=[(hand["x"], hand["y"], hand["size"], f"{hand['confidence']:.2f}")] if hand else [],
    )


_READER = Reader(_read, _describe, decode=_decode)
