"""The body of every `read` command."""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
import numpy as np

from engine import pictures
from engine.types import Picture, Watcher
from webapp.batch import files
from webapp.batch.cores import each, progress, say

Result = dict[str, Any]

files_argument = click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")

_CLIP_STEP_S = 0.5
_warm: set[str] = set()


def method_option(methods: Sequence[str], default: str, *, papers: str) -> Callable[[Any], Any]:
    return click.option(
        "--method",
        type=click.Choice(methods, case_sensitive=False),
        default=default,
        show_default=True,
        help=f"How to read; {papers} is the paper's method.",
    )


@dataclass(frozen=True)
class Reader:
    """How one kind of thing is read. Its parts must pickle: a module's functions, or partials of them."""

    read: Callable[[Sequence[Any]], Result]
    """Still frames, oldest first, to the keys of `read --json`. A picture is one frame."""
    describe: Callable[[Result], str]
    """The result in a few words."""
    watcher: Callable[[], Watcher] | None = None
    """Picks the moments of a clip to read. Without one, a frame is read every half second."""
    decode: Callable[[bytes], Any] = pictures.decode

    def timed(self, frames: Sequence[Any]) -> Result:
        """The result and its `ms`, which leave out the loading of the model."""
        name = repr(getattr(self.read, "func", self.read))
        if name not in _warm:
            self.read([np.zeros((64, 64, 3), np.uint8)])
            _warm.add(name)
        start = time.perf_counter()
        result = self.read(frames)
        return {**result, "ms": round(1000 * (time.perf_counter() - start), 1)}


def read_files(paths: Sequence[str], reader: Reader, *, as_json: bool) -> None:
    """Print a line for each picture and each landing in a clip. Exits with 1 if any file couldn't be read."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # A damaged clip gets our error line, not FFmpeg's too.
    found = files.walk(paths)
    # A lone file may be a long clip: its lines come as they are read, and the progress is in frames.
    alone = len(found) == 1
    outcomes = [_results(reader, found[0], alone=True)] if alone else each(partial(_all_results, reader), found)
    failed = False
    for file, results in zip(found, outcomes, strict=True):
        result = None
        for result in results:
            failed |= "error" in result
            say(json.dumps({"file": file, **result}) if as_json else f"{file}{_in_words(reader, result)}")
        if result is None:
            say(f"{file}: nothing came to rest in this clip", err=True)
    if failed:
        raise SystemExit(1)


def _all_results(reader: Reader, file: str) -> list[Result]:
    return list(_results(reader, file, alone=False))


def _results(reader: Reader, file: str, *, alone: bool) -> Iterator[Result]:
    try:
        if files.is_clip(file):
            frames = files.clip_frames(file)
            yield from _read_clip(reader, progress(frames, total=None, unit="frame") if alone else frames)
        else:
            yield reader.timed([reader.decode(files.picture_bytes(file))])
    except (files.FileError, pictures.PictureError) as error:
        yield {"error": str(error)}


def _read_clip(reader: Reader, frames: Iterator[tuple[Picture, float]]) -> Iterator[Result]:
    watcher = reader.watcher() if reader.watcher else None
    due = 0.0
    for frame, at in frames:
        if watcher is None and at >= due:
            due += _CLIP_STEP_S
            yield {**reader.timed([frame]), "at": round(at, 2)}
        elif watcher and (landing := watcher.see(frame, at)):
            doubt = {"sure": False, "reason": landing.doubt} if landing.doubt else {}
            yield {**reader.timed(landing.frames), **doubt, "at": round(at, 2)}


def _in_words(reader: Reader, result: Result) -> str:
    if "error" in result:
        return f": error: {result['error']}"
    when = f" at {result['at']:.1f} s" if "at" in result else ""
    doubt = "" if result.get("sure", True) else f"  (not sure: {result.get('reason') or 'check it'})"
    return f"{when}: {reader.describe(result)}{doubt}"
