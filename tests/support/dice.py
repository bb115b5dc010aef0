"""Rendered rolls."""

import numpy as np

from engine.dice.render import layout, presets
from engine.pictures import encode_jpeg


def roll_frame(faces, seed=0):
    rig = presets.controlled(seed, die_size=48)
    return rig.draw(layout.scattered(rig, faces, np.random.default_rng(seed), gap=1))


def roll_jpeg(faces, seed=0):
    return encode_jpeg(roll_frame(faces, seed))
