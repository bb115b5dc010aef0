"""What the finder is shown, and what it should answer."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from engine.dice.network.finder import LARGEST, STRIDE, USUAL_SIZE
from training.dice.examples import HEIGHT, WIDTH, Example
from training.dice.fitting import Losses
from training.dice.networks import Finder
from training.dice.recolour import recoloured

BATCH = 24
_SHAPES = ((168, 128), (144, 112), (144, 112), (128, 96), (112, 88))


def finder_losses(finder: Finder, examples: Sequence[Example], rng: np.random.Generator) -> Losses:
    width, height = _SHAPES[rng.integers(len(_SHAPES))]
    pictures, targets = [], []
    for index in rng.integers(len(examples), size=BATCH):
        example = examples[index]
        picture = recoloured(np.asarray(cv2.resize(example.picture, (width, height)), np.uint8), rng)
        target_at = (example.dice["at"] + 0.5) * (width / WIDTH, height / HEIGHT) - 0.5
        if rng.random() < 0.5:
            picture, target_at[:, 0] = picture[:, ::-1], width - 1 - target_at[:, 0]
        pictures.append(picture)
        targets.append(_target(target_at, example.dice["size"] * width / WIDTH, width, height))
    answers, target = finder(torch.from_numpy(np.stack(pictures))), torch.from_numpy(np.stack(targets))
    odds, heat, counted = answers[:, 0], target[:, 0], target[:, 4]
    # Nearly every cell is plain table; weighing each by its error lets the few hard ones lead.
    surprise = functional.binary_cross_entropy_with_logits(odds, heat, reduction="none")
    error = (odds.sigmoid() - heat).abs()
    near = heat * (heat > 0.15) * counted
    misplaced = functional.smooth_l1_loss(answers[:, 1:], target[:, 1:4], reduction="none", beta=0.05).sum(1)
    return {
        "heat": (surprise * error**2 * counted).sum() / (6 * BATCH),
        "place": (misplaced * near).sum() / (near.sum() + 1),
    }


def _target(centres: NDArray[np.floating], sizes: NDArray[np.floating], width: int, height: int) -> NDArray[np.float32]:
    """Planes: heat, the way to the nearest centre in its die's sides (two), its size, and whether the cell counts."""
    target = np.zeros((5, height // STRIDE, width // STRIDE), np.float32)
    target[4] = 1
    if len(sizes):
        dx = centres[:, :1] - np.arange(0, width, STRIDE)
        dy = centres[:, 1:] - np.arange(0, height, STRIDE)
        away = dx[:, None, :] ** 2 + dy[:, :, None] ** 2
        spread = np.maximum(0.2 * sizes, 2.2)[:, None, None]
        heat = np.exp((np.minimum(away.min((1, 2), keepdims=True), 2 * spread**2) - away) / (2 * spread**2))
        which = (away / spread**2).argmin(0)
        size = sizes[which]
        target[0] = heat.max(0)
        target[1] = dx[which, np.arange(dx.shape[1])] / size
        target[2] = dy[which, np.arange(dy.shape[1])[:, None]] / size
        target[3] = np.log(size / USUAL_SIZE)
        target[4] = (size < 1.15 * LARGEST) | (target[0] < 0.1)
    return target
