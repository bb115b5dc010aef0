"""A cheap change of colours, so that an example is never seen twice alike."""

import cv2
import numpy as np

from engine.types import Picture


def recoloured(picture: Picture, rng: np.random.Generator) -> Picture:
    swap, fade, gain, lift = rng.random(4)
    mix = np.eye(3)[rng.permutation(3)] if swap < 0.35 else np.eye(3)
    if fade < 0.25:
        mix += (1 / 3 - mix) * min(1, fade * 6)
    shift = np.full((3, 1), 60 * lift**3 - 8)
    return np.asarray(cv2.transform(picture, np.hstack([mix * (0.65 + 0.55 * gain), shift])), np.uint8)
