"""What MediaPipe's hand and body models share: a detector proposes a square, and a second model reads it."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.hands.types import Floats
from engine.types import Picture


@dataclass(frozen=True)
class Square:
    x: float
    y: float
    side: float
    turn: float = 0.0
    """Radians clockwise from the picture's up to the square's."""

    @classmethod
    def around(cls, picture: Picture, margin: float = 1.0, turn: float = 0.0) -> "Square":
        height, width = picture.shape[:2]
        return cls(width / 2, height / 2, margin * max(width, height), turn)

    @property
    def axes(self) -> Floats:
        """Its right and its down, as rows."""
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        return np.array([[cos, sin], [-sin, cos]])

    def place(self, fractions: Floats) -> Floats:
        """From fractions of the square to pixels of the picture."""
        return np.asarray((fractions - 0.5) * self.side @ self.axes + (self.x, self.y))

    def cut(self, picture: NDArray[Any], pixels: int, border: int = cv2.BORDER_CONSTANT) -> NDArray[Any]:
        matrix = np.column_stack([self.axes.T * self.side / pixels, self.place(np.full(2, 0.5 / pixels)) - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, matrix, (pixels, pixels), flags=flags, borderMode=border)


def turn_of(start: Floats, end: Floats) -> float:
    """The turn of a square whose up runs from `start` to `end`."""
    return math.atan2(end[0] - start[0], start[1] - end[1])


class Model:
    def __init__(self, weights: bytes, darkest: float = 0.0) -> None:
        """Its input runs from `darkest` to 1."""
        from ai_edge_litert.interpreter import Interpreter

        self._interpreter = cast(Any, Interpreter)(model_content=weights, num_threads=1)
        self._interpreter.allocate_tensors()
        (given,) = self._interpreter.get_input_details()
        self.pixels = int(given["shape"][1])
        self._input = given["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self._darkest = darkest
        self._lock = threading.Lock()

    def run(self, crop: NDArray[Any]) -> list[Floats]:
        rgb = cv2.cvtColor(crop, cv2.COLOR_BGR2RGB).astype(np.float32)
        rgb *= (1 - self._darkest) / 255
        rgb += self._darkest
        with self._lock:
            self._interpreter.set_tensor(self._input, rgb[None])
            self._interpreter.invoke()
            return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


@dataclass(frozen=True, eq=False)
class Detection:
    score: float
    centre: Floats
    side: float
    points: Floats


class Detector:
    def __init__(self, model: Model, grids: Sequence[tuple[int, int]]) -> None:
        """`grids` gives each layer's cells a side and anchors a cell."""
        self._model = model
        self._anchors = np.array(
            [
                ((x + 0.5) / cells, (y + 0.5) / cells)
                for cells, anchors in grids
                for y, x, _ in np.ndindex(cells, cells, anchors)
            ]
        )

    def detect(
        self, picture: Picture, square: Square, least: float, border: int = cv2.BORDER_CONSTANT
    ) -> list[Detection]:
        """Those that score `least` or more, best first."""
        raw, logits = self._model.run(square.cut(picture, self._model.pixels, border))
        kept = np.flatnonzero(logits[:, 0] > math.log(least / (1 - least)))
        scores = 1 / (1 + np.exp(-logits[kept, 0]))
        pairs = raw[kept].reshape(len(kept), raw.shape[1] // 2, 2) / self._model.pixels
        sides = pairs[:, 1].max(axis=1) * square.side
        places = square.place(pairs + self._anchors[kept, None])
        found = []
        while scores.any():
            best = scores.argmax()
            shares = scores * (np.linalg.norm(places[:, 0] - places[best, 0], axis=1) <= 0.5 * abs(sides[best]))
            mean = np.average(places, axis=0, weights=shares)
            found.append(Detection(float(scores[best]), mean[0], float(np.average(sides, weights=shares)), mean[2:]))
            scores = scores - shares
        return found
