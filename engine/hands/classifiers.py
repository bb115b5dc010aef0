"""Two small networks of our own, run in NumPy: one names the shape of a skeleton, the other of a depth patch."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np

from engine.hands.shapes import SHAPES
from engine.hands.types import Floats

MODEL_FILE = Path(__file__).with_name("classifiers.npz")

RING_STRIDES = (2, 2, 2)
RING_KERNEL = 5
THUMB_OUT_PALMS = 0.52
"""From its tip to the nearest joint of a finger. In 99 fists of 100 it is under 0.46."""

_PAIRS = np.triu_indices(21, 1)
_PALM = np.array([(0, 5), (0, 9), (0, 13), (0, 17), (5, 17)]).T
_THUMB_TO_FINGERS = np.flatnonzero(_PAIRS[0] == 4)
_ROCK, _OTHER = SHAPES.index("rock"), SHAPES.index("other")


@dataclass(frozen=True)
class Classifiers:
    arrays: Mapping[str, Floats]
    """`skeleton.N`, `ring.N` and `patch.N`: each layer's weights, with its biases as the last row."""

    @property
    def version(self) -> str:
        return "hands-" + sha256(b"".join(self.arrays[name].tobytes() for name in sorted(self.arrays))).hexdigest()[:8]

    def of_skeleton(self, points: Floats, world: Floats) -> Floats:
        features = skeleton_features(points, world)
        chances = self._dense("skeleton", features)
        # Few pictures show a thumbs-up, so the network alone is not trusted to tell one from rock.
        if features[_THUMB_TO_FINGERS].min() > THUMB_OUT_PALMS:
            chances[_ROCK], chances[_OTHER] = 0, chances[_ROCK] + chances[_OTHER]
        return chances

    def of_patch(self, patch: Floats) -> Floats:
        """Convolutions round the palm, then the most and the mean of each feature: no direction is special."""
        values = np.stack([patch, patch[::-1]])
        for layer, stride in zip(self._layers("ring"), RING_STRIDES, strict=True):
            angles = values.shape[1]
            taps = (np.arange(0, angles, stride)[:, None] + np.arange(RING_KERNEL)) % angles
            values = np.maximum(values[:, taps].reshape(2, len(taps), -1) @ layer[:-1] + layer[-1], 0)
        return np.asarray(self._dense("patch", np.hstack([values.max(axis=1), values.mean(axis=1)])).mean(axis=0))

    def _dense(self, name: str, values: Floats) -> Floats:
        *hidden, last = self._layers(name)
        for layer in hidden:
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        logits = values @ last[:-1] + last[-1]
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))

    def _layers(self, name: str) -> list[Floats]:
        return [self.arrays[key] for key in sorted(self.arrays) if key.startswith(f"{name}.")]


@cache
def shipped() -> Classifiers:
    with np.load(MODEL_FILE) as stored:
        return Classifiers({name: stored[name].astype(np.float32) for name in stored.files})


def skeleton_features(points: Floats, world: Floats) -> Floats:
    """Every distance between two joints, in palms: the same for either hand, at any size, from any side."""
    return np.concatenate([_distances(points), _distances(world)], axis=-1).astype(np.float32)


def _distances(joints: Floats) -> Floats:
    palm = np.linalg.norm(joints[..., _PALM[0], :] - joints[..., _PALM[1], :], axis=-1).mean(axis=-1, keepdims=True)
    return np.asarray(np.linalg.norm(joints[..., _PAIRS[0], :] - joints[..., _PAIRS[1], :], axis=-1) / (palm + 1e-9))
