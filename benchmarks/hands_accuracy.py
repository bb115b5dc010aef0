"""Gestures named rightly by classifiers fitted without them. Needs the training extra; about eight minutes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

from benchmarks.figures import Figure, datasets
from benchmarks.hands import framed
from engine import pictures
from engine.hands.classifiers import Classifiers
from engine.hands.reader import HandReader
from engine.hands.tracker import Tracker
from training.hands import fitting
from training.hands.examples import labelled
from webapp.home import weights_folder

FOLDS = 4
LIVE_EVERY = 4


def run() -> Iterator[Figure]:
    folder = datasets() / "hands"
    colour, depth = labelled(folder, "colour"), labelled(folder, "depth")
    fit_colour, fit_depth = fitting.colour(folder, weights_folder()), fitting.depth(folder)

    def readers(fit: fitting.Fit, folds: Iterable[set[str]]) -> dict[str, HandReader]:
        made = ((fold, HandReader(weights_folder(), Classifiers(fit(fold)))) for fold in folds)
        return {file: reader for fold, reader in made for file in sorted(fold)}

    def said(by: dict[str, HandReader], read: Callable[[HandReader, Path], str] = _still) -> dict[str, str]:
        return {file: read(reader, folder / file) for file, reader in by.items()}

    unseen = readers(fit_colour, _sources(colour))
    yield from _figures("colour, sources left out", said(unseen), colour, 96)
    live = dict(list(unseen.items())[::LIVE_EVERY])
    yield from _figures("colour thrown at the tracker, sources left out", said(live, _thrown), colour)
    yield from _figures("colour, small in a large still, sources left out", said(live, _small), colour)
    yield from _figures("depth, runs of frames left out", said(readers(fit_depth, _runs(depth))), depth, 92)
    yield from _figures("depth, sources left out", said(readers(fit_depth, _sources(depth))), depth)
    drawn_only = HandReader(weights_folder(), Classifiers(fit_depth(None)))
    yield from _figures("depth, fitted on drawn hands only", said(dict.fromkeys(depth, drawn_only)), depth)


def _sources(files: Iterable[str]) -> list[set[str]]:
    return [set(group) for _, group in groupby(sorted(files), lambda file: file.split("/")[0])]


def _runs(files: Iterable[str]) -> list[set[str]]:
    """Neighbouring frames are alike, so each fold takes an unbroken part of every recording."""
    recordings = [list(group) for _, group in groupby(sorted(files), lambda file: file.rsplit("-", 1)[0])]
    return [
        {file for frames in recordings for n, file in enumerate(frames) if n * FOLDS // len(frames) == fold}
        for fold in range(FOLDS)
    ]


def _still(reader: HandReader, file: Path) -> str:
    depth = pictures.decode_depth(file.read_bytes())
    hand = reader.read(pictures.decode(file.read_bytes()) if depth is None else None, depth)
    return hand.gesture if hand else "none"


def _small(reader: HandReader, file: Path) -> str:
    hand = reader.read(framed(file, side=110))
    return hand.gesture if hand else "none"


def _thrown(reader: HandReader, file: Path) -> str:
    tracker, frame = Tracker(reader), framed(file)
    tracker.await_throw(0)
    sights = (tracker.see(frame, number / 15) for number in range(30))
    return next(sight.throw for sight in sights if sight.throw).move or "none"


def _figures(name: str, said: dict[str, str], labels: dict[str, str], target: float | None = None) -> Iterator[Figure]:
    moves = [(said[file], labels[file]) for file in said if labels[file] != "none"]
    others = [said[file] for file in said if labels[file] == "none"]
    right = sum(read == label for read, label in moves)
    wrong = sum(read not in (label, "none") for read, label in moves)
    taken = sum(read != "none" for read in others)
    yield Figure(f"{name}: right ({right} of {len(moves)})", 100 * right / len(moves), "%", at_least=target)
    yield Figure(f"{name}: the wrong move ({wrong})", 100 * wrong / len(moves), "%", at_most=target and 1)
    yield Figure(f"{name}: none as a move ({taken} of {len(others)})", 100 * taken / len(others), "%", target and 5)
