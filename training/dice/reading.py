"""What the reader is shown, and what it should answer."""

from collections.abc import Sequence
from math import cos, exp, log2, sin, tau

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from engine.dice.network import looks
from engine.dice.network.crop import SIDE, SPAN, close_up
from engine.types import Picture
from training.dice.examples import HEIGHT, WIDTH, Example, Place, any_of
from training.dice.fitting import Losses
from training.dice.hard_cases import HardCases
from training.dice.networks import Reader
from training.dice.recolour import recoloured

BATCH = 96

_TARGET = np.dtype(
    [
        ("face", "i8"),
        ("blurred", "f4"),
        ("fouls", "f4", 3),
        ("place", "f4", 3),
        ("rise", "f4", 2),
        ("pips", "f4", (6, 2)),
    ]
)
_NO_DIE = (0, 0, 0, 0, 0, np.nan)
_PIP_SPREAD = 0.9


def reader_losses(reader: Reader, examples: Sequence[Example], hard: HardCases, rng: np.random.Generator) -> Losses:
    crops, target = _batch(examples, hard, rng)
    answers, pip_maps = reader(torch.from_numpy(crops))
    face, blurred, fouls, place, rise, pips = (torch.from_numpy(target[name].copy()) for name in _TARGET.names or ())
    die = (face > 0).float()
    legible = die * (1 - blurred) * (1 - fouls[:, 2])
    heat = _pip_heat(pips)
    pip_error = _surprise(pip_maps, heat) * (pip_maps.sigmoid() - heat).abs()
    wrong_face = functional.cross_entropy(answers[:, looks.FACES], (face - 1).clamp(0), reduction="none")
    misplaced = _off(answers[:, looks.SHIFT.start : looks.GROWTH + 1], place)
    return {
        "die": 1.5 * _surprise(answers[:, looks.DIE], die).mean(),
        "face": 2 * (wrong_face * legible).mean(),
        "fouls": (_surprise(answers[:, looks.FOULS], fouls).sum(1) * die * (1 - blurred)).mean(),
        "blur": 0.5 * (_surprise(answers[:, looks.BLURRED], blurred) * die).mean(),
        "place": (misplaced * die).mean(),
        "rise": 1.5 * (_off(answers[:, looks.RISE], rise.nan_to_num()) * legible * rise[:, 0].isfinite()).mean(),
        "pips": 0.15 * (pip_error.sum((1, 2)) * legible * pips[:, 0, 0].isfinite()).mean(),
    }


def _surprise(odds: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(odds, truth, reduction="none")


def _off(answers: Tensor, truth: Tensor) -> Tensor:
    return functional.smooth_l1_loss(answers, truth, reduction="none", beta=0.05).sum(1)


def _pip_heat(pips: Tensor) -> Tensor:
    bells = torch.exp(
        (-((pips.nan_to_num(-99)[..., None] - torch.arange(SIDE)) ** 2) / (2 * _PIP_SPREAD**2)).clamp(-20)
    )
    return (1.15 * bells[:, :, 1].transpose(1, 2) @ bells[:, :, 0]).clamp(max=1)


def _batch(
    examples: Sequence[Example], hard: HardCases, rng: np.random.Generator
) -> tuple[NDArray[np.uint8], NDArray[np.void]]:
    crops, target = np.empty((BATCH, SIDE, SIDE, 3), np.uint8), np.empty(BATCH, _TARGET)
    for row, (kind, blur) in enumerate(rng.random((BATCH, 2))):
        example = any_of(examples, rng)
        if kind < 0.17 and hard.decoys:
            example, place = any_of(hard.decoys, rng)
            crop, target[row] = close_up(example.picture, *_jittered(place, rng)), _NO_DIE
        elif (kind < 0.23 or not len(example.dice)) and example.has_no_die_at(place := _near_miss(example, rng)):
            crop, target[row] = close_up(example.picture, *place), _NO_DIE
        else:
            crop, target[row] = _die(any_of(hard.stacks, rng) if hard.stacks and kind > 0.92 else example, rng)
        if blur < 0.025:
            crop, target["blurred"][row] = _smeared(crop, rng), 1
        crops[row] = recoloured(crop, rng)
    mirrored = slice(BATCH // 2)
    crops[mirrored] = crops[mirrored, :, ::-1]
    target["place"][mirrored, 0] *= -1
    target["rise"][mirrored, 0] *= -1
    target["pips"][mirrored, :, 0] = SIDE - 1 - target["pips"][mirrored, :, 0]
    return crops, target


def _die(example: Example, rng: np.random.Generator) -> tuple[Picture, tuple[object, ...]]:
    die = example.dice[rng.integers(len(example.dice))]
    (true_x, true_y), true_size = die["at"].tolist(), float(die["size"])
    x, y, size = _jittered((true_x, true_y, true_size), rng)
    place = ((true_x - x) / size, (true_y - y) / size, log2(true_size / size))
    pips = (die["pips"] - (x, y)) * SIDE / (SPAN * size) + (SIDE - 1) / 2
    return close_up(example.picture, x, y, size), (die["face"], 0, die["fouls"], place, die["rise"], pips)


def _jittered(place: Place, rng: np.random.Generator) -> Place:
    x, y, size = place
    dx, dy, growth = (rng.standard_normal(3).clip(-2, 2) * rng.uniform(0.4, 1.5)).tolist()
    return x + 0.08 * dx * size, y + 0.08 * dy * size, size * exp(0.12 * growth)


def _near_miss(example: Example, rng: np.random.Generator) -> Place:
    """A side face, the gap between two dice, one pip, a huddle of dice, or anywhere."""
    if not len(example.dice) or rng.random() < 0.2:
        return rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT), rng.uniform(14, 60)
    die = example.dice[rng.integers(len(example.dice))]
    away, heading = die["size"] * rng.uniform(0, 1), rng.uniform(0, tau)
    growth = (1, 1, 1, 0.6, 0.35, 2.4)[rng.integers(6)]
    return die["at"][0] + away * cos(heading), die["at"][1] + away * sin(heading), float(die["size"]) * growth


def _smeared(crop: Picture, rng: np.random.Generator) -> Picture:
    """Out of focus, or moving, until neighbouring pips run together."""
    if rng.random() < 0.5:
        return np.asarray(cv2.GaussianBlur(crop, (0, 0), rng.uniform(1.9, 3.5)), np.uint8)
    reach, heading = rng.uniform(3, 8), rng.uniform(0, tau)
    dx, dy = round(reach * cos(heading)), round(reach * sin(heading))
    streak = cv2.line(np.zeros((17, 17), np.float32), (8 - dx, 8 - dy), (8 + dx, 8 + dy), 1)
    return np.asarray(cv2.filter2D(crop, -1, streak / streak.sum()), np.uint8)
