"""Fit the shipped classifiers on drawn hands and on every picture of TABLEWATCH_DATASETS/hands."""

from typing import Any

import numpy as np

from benchmarks.figures import datasets
from engine.hands.classifiers import MODEL_FILE, Classifiers
from training.hands import fitting
from webapp.home import weights_folder

folder = datasets() / "hands"
arrays = fitting.colour(folder, weights_folder())(set()) | fitting.depth(folder)(set())
halves: dict[str, Any] = {name: array.astype(np.float16) for name, array in arrays.items()}
np.savez_compressed(MODEL_FILE, **halves)
print(f"Wrote {Classifiers(arrays).version} to {MODEL_FILE}")
