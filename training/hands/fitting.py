"""From the labelled folder to classifiers, with any pictures left out."""

from collections.abc import Callable, Set
from pathlib import Path

import cv2
import numpy as np
import torch

from engine.hands.landmarks import Landmarker
from engine.hands.types import Floats
from training.hands import examples, networks
from training.hands.examples import Examples

SEED = 0

Fit = Callable[[Set[str] | None], dict[str, Floats]]
"""Takes the files to leave out, or None to leave out every real picture."""


def colour(folder: Path, weights: Path) -> Fit:
    real = examples.real_skeletons(folder, Landmarker(weights), np.random.default_rng(SEED))
    return _fitter(networks.SkeletonNet, examples.drawn_skeletons(np.random.default_rng(SEED)), real)


def depth(folder: Path) -> Fit:
    real = examples.real_patches(folder, np.random.default_rng(SEED))
    return _fitter(networks.PatchNet, examples.drawn_patches(np.random.default_rng(SEED)), real)


def _fitter(kind: type, drawn: Examples, real: Examples) -> Fit:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # More would make the sums, and so the model, differ between machines.
    taught = networks.taught(kind, drawn, SEED)

    def fit(left_out: Set[str] | None) -> dict[str, Floats]:
        net = taught if left_out is None else networks.tuned(taught, drawn, real.without(left_out), SEED)
        return {name: array.astype(np.float16).astype(np.float32) for name, array in net.arrays().items()}

    return fit
