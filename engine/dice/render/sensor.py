"""What a lens and a sensor do to a picture."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.dice.render.surfaces import vignette
from engine.dice.render.texture import Field, paint, relight, speckle
from engine.types import Picture

_SLACK = 4096


@cache
def _noise(length: int) -> NDArray[np.int8]:
    return (np.random.default_rng(0).standard_normal(length + _SLACK, np.float32) * 24).clip(-127, 127).astype(np.int8)


def add_noise(picture: Picture, spread: float, rng: np.random.Generator) -> Picture:
    """Slides along one stored run of noise, since drawing a new one costs more than the rest of a frame."""
    start = int(rng.integers(_SLACK))
    noise = _noise(1 << picture.size.bit_length())[start : start + picture.size].reshape(picture.shape)
    return np.asarray(cv2.addWeighted(picture, 1, noise, spread / 24, 0, dtype=cv2.CV_8U), np.uint8)


def light_unevenly(picture: Picture, rng: np.random.Generator) -> None:
    """In place: a lamp's fall-off, the lens's dark corners, and sometimes the edge of a large shadow."""
    height, width = picture.shape[:2]
    gain = np.exp(speckle(rng, 40, 30, 25) * float(rng.uniform(0, 0.25))) * vignette(40, 30, rng.uniform(0, 0.75) ** 2)
    if rng.random() < 0.25:
        gain *= 1 - float(rng.uniform(0.2, 0.6)) * np.clip(speckle(rng, 40, 30, 20) * 8 - 2, 0, 1)
    relight(picture, np.asarray(cv2.resize(gain, (width, height)), np.float32))


def add_glare(picture: Picture, rng: np.random.Generator, die_size: float) -> Field:
    """In place: lamps mirrored in a dome or a polished table. Returns how far each pixel is washed out."""
    height, width = picture.shape[:2]
    veil = np.zeros((height // 2, width // 2), np.float32)
    for _ in range(rng.integers(1, 5)):
        place = int(rng.integers(width // 2)), int(rng.integers(height // 2))
        reach, strength = round(die_size * rng.uniform(0.3, 1.1) ** 2), rng.uniform(0.15, 1)
        if rng.random() < 0.5:
            axes = reach, round(reach * rng.uniform(0.2, 1))
            cv2.ellipse(veil, place, axes, rng.uniform(0, 180), 0, 360, strength, -1)
        else:
            thickness = 1 + int(die_size * rng.uniform(0, 0.15))
            cv2.ellipse(veil, place, (3 * reach, 3 * reach), rng.uniform(0, 360), 0, 60, strength, thickness)
    box = (1 + 2 * int(die_size * rng.uniform(0.02, 0.3)),) * 2
    cover = np.asarray(cv2.resize(cv2.blur(cv2.blur(veil, box), box), (width, height)), np.float32)
    cover += float(rng.uniform(0, 0.15)) * (1 - cover)
    paint(picture, np.full_like(picture, 255), cover)
    return cover


def photograph(picture: Picture, rng: np.random.Generator, die_size: float) -> Picture:
    """Exposure, colour cast, blur, noise, sharpening and JPEG, none so bad that a person could not read the dice."""
    exposure = rng.uniform(0.35, 1.9) if rng.random() < 0.4 else rng.uniform(0.85, 1.25)
    metered = min(4, 230 / (1 + float(picture[::4, ::4].max()))) ** rng.uniform(0.6, 1)
    gains = exposure * metered * np.exp(rng.normal(0, 0.07, 3) + rng.normal(0, 0.1) * np.array([-1, 0, 1]))
    levels = np.clip(np.linspace(0, 1, 256)[:, None] * gains, 0, 1) ** np.exp(rng.normal(0, 0.18))
    black = rng.uniform(0, 0.55) ** 2 * min(1, exposure)
    # Blurring first lets an overexposed die bleed into its pips, as it does through a lens.
    image = cv2.GaussianBlur(picture, (0, 0), 0.3 + die_size * 0.05 * rng.random() ** 3)
    image = cv2.LUT(image, ((black + (1 - black) * levels) * 255).astype(np.uint8)[None])
    image = add_noise(np.asarray(image, np.uint8), 9 * rng.random() ** 2 * min(1, exposure), rng)
    if rng.random() < 0.3:
        sharpening = rng.uniform(0.3, 1.5)
        image = cv2.addWeighted(image, 1 + sharpening, cv2.blur(image, (5, 5)), -sharpening, 0)
    if rng.random() < 0.18:
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    _, data = cv2.imencode(
        ".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45 if die_size > 24 else 70, 96)))
    )
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR), np.uint8)
