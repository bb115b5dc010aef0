"""The trained networks."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

SHIPPED = Path(__file__).parent
FILES = FINDER, READER, INSPECTOR = "finder.onnx", "reader.onnx", "inspector.onnx"


class Network:
    def __init__(self, model: bytes) -> None:
        options = onnxruntime.SessionOptions()
        # Tables are read side by side, and networks this small gain nothing from a second core.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def __call__(self, pictures: NDArray[np.uint8]) -> list[NDArray[np.float32]]:
        return list(self._session.run(None, {"pictures": pictures}))


class Networks:
    def __init__(self, folder: Path) -> None:
        models = [(folder / name).read_bytes() for name in FILES]
        self.finder, self.reader, self.inspector = map(Network, models)
        self.digest = hashlib.sha256(b"".join(models)).hexdigest()[:12]


@cache
def shipped() -> Networks:
    return Networks(SHIPPED)
