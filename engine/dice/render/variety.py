"""Dice, cameras and lights of every kind, drawn by chance."""

from dataclasses import replace
from math import exp, log, radians, tau

import numpy as np

from engine.dice.render.camera import Camera
from engine.dice.render.cube import Light
from engine.dice.render.style import ASIAN, CASINO, DieStyle
from engine.dice.render.texture import Colour, any_colour, brightness, scaled


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return exp(rng.uniform(log(low), log(high)))


def any_camera(rng: np.random.Generator, width: int, height: int, die_size: float) -> Camera:
    steep = rng.random() < 0.36
    tilt = radians(rng.uniform(25, 58) if steep else abs(rng.normal(0, 11)))
    focal = max(width, height, 7 * die_size) * log_uniform(rng, 1 if steep else 0.75, 3)
    # From further over than this, only knowing which way is up tells a top face from a side.
    roll = rng.normal(0, 0.15) if tilt > radians(36) else rng.uniform(0, tau)
    stretch = log_uniform(rng, 0.6, 1.66) if rng.random() < 0.3 else 1
    return Camera(width, height, die_size, focal / die_size, tilt, roll, stretch)


def any_light(rng: np.random.Generator) -> Light:
    slant = rng.uniform(0, 1.15)
    ambient = rng.uniform(0.3, 0.95)
    shadow = min(0.88, (1.1 - ambient) * rng.uniform(0.4, 1.4))
    return Light(rng.uniform(0, tau), slant, ambient, shadow, log_uniform(rng, 0.02, 0.25))


def any_style(rng: np.random.Generator) -> DieStyle:
    kind = rng.choice(
        ["white", "coloured", "black", "casino", "clear", "asian", "wooden", "marbled"],
        p=[0.3, 0.15, 0.07, 0.12, 0.09, 0.12, 0.07, 0.08],
    )
    plain = _any_shape(rng)
    ivory = _ivory(rng)
    match kind:
        case "white":
            pip = any_colour(rng, value=rng.uniform(0.02, 0.25) if rng.random() < 0.85 else 0.55)
            return replace(plain, body=ivory, pip=pip, ringed=rng.random() < 0.03)
        case "black":
            return replace(plain, body=any_colour(rng, value=rng.uniform(0.04, 0.25)), pip=_pale(rng))
        case "casino":
            body = scaled(CASINO.body, rng.uniform(0.55, 1.25)) if rng.random() < 0.7 else any_colour(rng, 0.9, 0.6)
            return replace(
                CASINO, body=body, pip=ivory, pip_radius=rng.uniform(0.17, 0.26), spread=rng.uniform(0.48, 0.62),
                six=(1, 1), translucency=rng.uniform(0.3, 1), serial=str(rng.integers(100, 999)) * (rng.random() < 0.8),
                ringed=rng.random() < 0.12, rim=rng.uniform(-0.3, 0.6), gloss=plain.gloss, seed=plain.seed,
                lettering=rng.uniform(0.8, 1.7),
            )  # fmt: skip
        case "asian":
            return replace(
                plain, body=ivory, pip=scaled(ASIAN.pip, rng.uniform(0.1, 1.6)), pip_radius=rng.uniform(0.17, 0.23),
                spread=rng.uniform(0.38, 0.48), six=(rng.uniform(0.58, 1), 1.18), one=rng.uniform(1.4, 2.3),
                two=(0, rng.uniform(0.75, 1.15)) if rng.random() < 0.6 else (rng.uniform(0.55, 1),) * 2,
                red_faces=(1, 4) if rng.random() < 0.75 else (1,),
            )  # fmt: skip
        case "wooden":
            body = scaled((rng.uniform(70, 150), rng.uniform(150, 190), 225), rng.uniform(0.6, 1.1))
            vein = scaled(body, 0.65)
            return replace(plain, body=body, pip=_against(rng, body), marbling=rng.random(), vein=vein, grain=8)
    body = any_colour(rng, rng.uniform(0.4, 1), rng.uniform(0.3, 1))
    coloured = replace(plain, body=body, pip=_against(rng, body))
    if kind == "clear":
        return replace(
            coloured, translucency=rng.uniform(0.4, 1), rim=rng.uniform(-0.4, 0.8 if rng.random() < 0.7 else 2.5)
        )
    if kind == "marbled":
        return replace(coloured, marbling=rng.uniform(0.2, 0.6), vein=any_colour(rng), grain=rng.uniform(1, 3))
    return coloured


def _any_shape(rng: np.random.Generator) -> DieStyle:
    corner = rng.uniform(1.28, 1.5) if rng.random() < 0.65 else rng.uniform(1.5, 1.74)
    spread = rng.uniform(0.38, 0.63) if corner > 1.44 else rng.uniform(0.36, 0.5)
    along = rng.uniform(1, 1.2) if spread < 0.5 else 1
    return DieStyle(
        pip_radius=min(rng.uniform(0.115, 0.28), spread * along * rng.uniform(0.42, 0.49)),
        spread=spread,
        six=(rng.uniform(0.58, 1.1), along),
        two=(rng.uniform(0.65, 1.1),) * 2 if rng.random() < 0.3 else (1, 1),
        one=1 if rng.random() < 0.8 else rng.uniform(1, 1.7),
        corner=corner,
        bevel=rng.uniform(0.05, 0.36),
        rim=rng.normal(0, 0.12),
        gloss=rng.uniform(0, 1) ** 2,
        glint=rng.uniform(0, 1) ** 3,
        hollow=rng.uniform(0, 0.7) ** 2,
        lip=rng.uniform(-0.4, 0.8) * (rng.random() < 0.4),
        serial="88" * (rng.random() < 0.03),
        seed=int(rng.integers(1 << 30)),
    )


def _ivory(rng: np.random.Generator) -> Colour:
    cream = rng.random() ** 2
    return scaled((245 - 100 * cream, 245 - 28 * cream, 245), rng.uniform(0.7, 1.04))


def _pale(rng: np.random.Generator) -> Colour:
    return _ivory(rng) if rng.random() < 0.8 else scaled((70, 190, 235), rng.uniform(0.8, 1.1))


def _against(rng: np.random.Generator, body: Colour) -> Colour:
    """A pip that shows on this body, in monochrome too."""
    pale = _pale(rng)
    if brightness(pale) - brightness(body) > 55 and (brightness(body) < 90 or rng.random() < 0.6):
        return pale
    return any_colour(rng, value=rng.uniform(0.05, 0.45) * brightness(body) / 255)
