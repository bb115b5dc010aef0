"""Hands for tests: the fetched weights, real photographs set in a camera's frame, and drawn depth."""

import os

import cv2
import numpy as np
import pytest

from engine.hands import weights
from engine.hands.drawn import depth as drawing
from webapp.home import weights_folder

# Found at import, before any test points TABLEWATCH_HOME elsewhere.
WEIGHTS = weights_folder()

PHOTOGRAPHS = {
    "rock": "charan/rock-000.jpg",
    "paper": "charan/paper-028.jpg",
    "scissors": "charan/scissors-056.jpg",
    "one": "sign-digits/none-one-080.jpg",
    "three": "sign-digits/none-six-092.jpg",
}


def fetched_weights():
    """Their folder, for TABLEWATCH_MODELS. Without them a test is skipped, or fails in CI."""
    if problem := weights.problem(WEIGHTS):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(problem)
    return WEIGHTS


def photograph(datasets, shape, shift=(0, 0), side=280):
    """A 640 x 480 frame with a real hand in the middle, moved by `shift` pixels; None is an empty frame."""
    if shape is None:
        return np.full((480, 640, 3), 120, np.uint8)
    picture = cv2.imread(str(datasets / "hands" / PHOTOGRAPHS[shape]))[4:-4, 4:-4]
    scale = side / max(picture.shape)
    place = np.array([[scale, 0, 320 - side / 2 + shift[0]], [0, scale, 240 - side / 2 + shift[1]]])
    return cv2.warpAffine(picture, place, (640, 480), borderValue=np.median(picture[:8], axis=(0, 1)).tolist())


def depth_frame(*visitors):
    """A Kinect's millimetres of visitors given as (shape, x, y, distance). A shape is drawn alike each time."""
    scene = drawing.room()
    for shape, *at in visitors:
        drawing.visitor(shape, np.random.default_rng(1), at, scene)
    return scene.astype(np.uint16)
