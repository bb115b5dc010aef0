"""A coin's face as numbers that lighting hardly changes.

Light decides which side of a ridge is bright, but not which way the ridge runs, so a face is described by the doubled
angle of its edges. On a polar grid a turn of the coin is a shift, and along that shift a spectrum only changes phase.
"""

from functools import cache

import cv2
import numpy as np

from engine.coins.ellipses import Array, Pyramid, moved, points, polar_grid, remap

RADIUS, SIDE = 40, 96
"""A face is the coin seen from straight above, at this radius, in a square of this side."""
RINGS, RAYS, WAVES = 20, 128, 32
CHANNELS = 3
CENTRED = np.array([(SIDE - 1) / 2, (SIDE - 1) / 2, RADIUS, 0, 0], np.float32)

_GRID = polar_grid(0.1, 0.91, RINGS, RAYS)
_COLOUR_PLACES = points(CENTRED[None], polar_grid(0.05, 0.85, 9, 32))
_REACH = np.hypot(*(np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2)) / RADIUS
_INSIDE = (_REACH < 0.88).astype(np.float32)
_NEIGHBOURHOOD = (19, 19)
_INSIDE_NEAR = cv2.blur(_INSIDE, _NEIGHBOURHOOD) + 1e-3
_BANDS = (0, 1, 2, 3, 5, 8, 13, 21)
_ZONES = 5


def faces(pyramid: Pyramid, outlines: Array) -> Array:
    """outlines x SIDE x SIDE x BGR."""
    out = np.empty((len(outlines), SIDE, SIDE, 3), np.uint8)
    for face, outline in zip(out, outlines, strict=True):
        cv2.resize(pyramid.straightened(outline, 2 * RADIUS, 2 * SIDE), (SIDE, SIDE), face)
    return out


def ridges(face: Array) -> Array:
    """3 x SIDE x SIDE: the cosine and sine of twice each edge's angle, and how much of an edge it is."""
    grey = cv2.transform(face.astype(np.float32), np.array([[0.114, 0.587, 0.299]]))
    dx, dy = cv2.Scharr(grey, cv2.CV_32F, 1, 0, scale=1 / 32), cv2.Scharr(grey, cv2.CV_32F, 0, 1, scale=1 / 32)
    xx, yy = dx * dx, dy * dy
    usual = cv2.blur(np.sqrt(xx + yy) * _INSIDE, _NEIGHBOURHOOD) / _INSIDE_NEAR
    weight = 1 / (xx + yy + usual**2 + 0.05)
    return np.array([cv2.GaussianBlur(part * weight, (7, 7), 1.2) for part in (xx - yy, 2 * dx * dy, xx + yy)])


def places(steps: Array) -> Array:
    """Where on a face the polar grid falls, with the outline moved by each step."""
    return np.array(points(moved(CENTRED, steps), _GRID)).reshape(2, -1, RAYS)


def spectra(field: Array, places: Array) -> Array:
    """steps x CHANNELS x RINGS x WAVES: the ridges round each ring."""
    cosine, sine, edge = (cv2.remap(part, places[0], places[1], cv2.INTER_LINEAR) for part in field)
    c, s = _turning()
    waves = np.array([rings @ _waves() for rings in (cosine * c + sine * s, sine * c - cosine * s, edge)])
    return waves.view(np.complex64).reshape(CHANNELS, -1, RINGS, WAVES).swapaxes(0, 1)


def looks(face: Array, spectrum: Array) -> Array:
    """What no turn changes: the face's tint, other colours, then the strength of each band of waves in each zone."""
    power = np.add.reduceat(np.abs(spectrum) ** 2, _BANDS, axis=2)
    bands = np.log(power.reshape(CHANNELS, _ZONES, -1, len(_BANDS)).mean(axis=2) + 1e-4)
    samples = remap(face, *_COLOUR_PLACES)[0]
    blue, green, red = np.moveaxis(np.log(samples + np.float32(6)), -1, 0)
    tones = np.stack([red - green, green - blue, green])
    redness, yellowness, light = tones.mean(axis=(1, 2))
    colours = [redness, yellowness, abs(redness), abs(yellowness), min(max(redness, 0), 0.3), light]
    grain = np.log(np.abs(np.diff(green)).mean() + 0.003)
    two_tone = np.abs(tones[:, :5].mean(axis=(1, 2)) - tones[:, 6:].mean(axis=(1, 2)))
    spread = np.log(tones.std(axis=(1, 2)) + 0.01)
    return np.hstack([colours, grain, two_tone, spread, bands.ravel(), spectrum[::2, :, 0].real.ravel()]).astype("f")


@cache
def _turning() -> Array:
    angle = 2 * np.arange(RAYS) * 2 * np.pi / RAYS
    return np.array([np.cos(angle), np.sin(angle)], np.float32)


@cache
def _waves() -> Array:
    """The first terms of a Fourier transform as a real matrix, which at this size is faster than an FFT."""
    terms = np.exp(-2j * np.pi / RAYS * np.outer(np.arange(RAYS), np.arange(WAVES))) / RAYS
    return np.asarray(terms, np.complex64).view(np.float32)
