"""Examples made from real pictures: tables without dice to render on, and new views of labelled dice."""

from collections import Counter
from collections.abc import Sequence
from math import cos, exp, sin, tau
from pathlib import Path

import cv2
import numpy as np

from engine.dice.render.sensor import light_unevenly, photograph
from engine.dice.render.variety import log_uniform
from engine.pictures import shrink
from engine.types import Picture
from training.dice.examples import HEIGHT, WIDTH, Example, load_picture
from training.dice.labelling import Photograph

_WITHOUT_DICE = (
    "coins/agupta231-change-counter",
    "coins/btremaine-coin-detect-opencv",
    "coins/colingibbons-438-coin-identification",
    "coins/cosminpm-bottle-caps",
    "coins/rc0609-coin-recognition",
    "hands/fanqingsong",
    "hands/naman",
    "hands/rps-cv",
)


def backdrops(datasets: Path) -> list[Picture]:
    """Coins, caps, hands and rooms, a dozen or so pictures from each source."""
    sources = [sorted((datasets / source).rglob("*.jpg")) for source in _WITHOUT_DICE]
    return [shrink(load_picture(path), 900) for paths in sources for path in paths[:: max(1, len(paths) // 12)]]


def views(photographs: Sequence[Photograph], number: int, rng: np.random.Generator) -> list[Example]:
    """Each source's share grows only as the root of its size, since its pictures are alike."""
    sizes = Counter(each.source for each in photographs)
    shares = np.array([sizes[each.source] ** -0.5 for each in photographs])
    return [_view(photographs[index], rng) for index in rng.choice(len(shares), number, p=shares / shares.sum())]


def _view(original: Photograph, rng: np.random.Generator) -> Example:
    dice, frame = original.dice.copy(), np.array([WIDTH, HEIGHT])
    if len(dice) and rng.random() < 0.75:
        die = dice[rng.integers(len(dice))]
        scale = min(1.5, log_uniform(rng, 16, 52) / float(die["size"]))
        middle = die["at"] + rng.uniform(-0.3, 0.3, 2) * frame / scale
    else:
        scale, middle = rng.uniform(0.5, 1.1), rng.uniform(0.15, 0.85, 2) * original.picture.shape[1::-1]
    turn = rng.uniform(0, tau) if original.overhead else rng.normal(0, 0.12)
    wide = exp(rng.normal(0, 0.07))
    linear = scale * np.array([[cos(turn), -sin(turn)], [sin(turn), cos(turn)]]) * [[wide], [1 / wide]]
    shift = frame / 2 - linear @ middle
    # Drawn at twice the size and halved, so that shrinking a photograph doesn't alias it.
    doubled = np.column_stack([2 * linear, 2 * shift + 0.5])
    large = cv2.warpAffine(original.picture, doubled, (2 * WIDTH, 2 * HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    picture = np.asarray(cv2.resize(large, (WIDTH, HEIGHT)), np.uint8)
    if rng.random() < 0.5:
        light_unevenly(picture, rng)
        picture = photograph(picture, rng, 16)
    dice["at"], dice["pips"] = dice["at"] @ linear.T + shift, dice["pips"] @ linear.T + shift
    dice["size"] *= scale
    inside = np.minimum(dice["at"], frame - 1 - dice["at"]).min(1) / dice["size"]
    dice["fouls"][:, 2] = inside < 0.35
    return Example(picture, dice[inside > -0.25])
