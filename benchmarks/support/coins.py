"""What the coin benchmarks share: the usual recipe, and pictures made from the labelled ones."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from engine import pictures
from engine.coins import render
from engine.coins.ellipses import Array
from engine.coins.teaching import crop
from engine.coins.types import US_COINS, Coin, CoinReading, Outline
from engine.types import Picture
from training.coins import collages

Cut = tuple[Picture, Array, str]
"""A picture, the x, y and radius of an object in it, and its name."""

_DIAMETERS_MM = np.array([design.diameter_mm for design in US_COINS])
_HOUGH_RADIUS = 40


def usual_recipe(picture: Picture, radius: float) -> CoinReading:
    """Hough circles, named by size ratios and redness. It is told the coins' usual radius, which the reader is not."""
    zoom = max(1.0, radius / _HOUGH_RADIUS)
    small = pictures.shrink(picture, round(max(picture.shape[:2]) / zoom))
    grey, near = cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (0, 0), 1.5), radius / zoom
    limits = {"minRadius": round(0.7 * near), "maxRadius": round(1.35 * near)}
    circles = cv2.HoughCircles(grey, cv2.HOUGH_GRADIENT, 1, 1.4 * near, param1=60, param2=28, **limits)  # type: ignore[call-overload]
    if circles is None:
        return CoinReading(())
    circles = circles.reshape(-1, 3)
    lab = cv2.cvtColor(small, cv2.COLOR_BGR2Lab)
    redness = np.array(
        [cv2.getRectSubPix(lab, (int(r), int(r)), (x, y))[..., 1].mean() for x, y, r in circles.tolist()]
    )
    by_colour = 0.04 * ((redness > 134)[:, None] != (np.arange(len(US_COINS)) == 0))
    sizes = np.log(circles[:, 2:] / _DIAMETERS_MM)
    costs = np.abs(sizes - sizes.reshape(-1, 1, 1)) + by_colour
    designs = [US_COINS[number] for number in costs[costs.min(axis=2).sum(axis=1).argmin()].argmin(axis=1)]
    outlines = [Outline(*circle) for circle in (zoom * circles).tolist()]
    return CoinReading(tuple(Coin(at, each.name, each.cents) for at, each in zip(outlines, designs, strict=True)))


def cut_out(picture: Picture, truth: Array, rng: np.random.Generator) -> Iterator[tuple[Picture, Array]]:
    """Each object of a scene as a close-up, with its x, y and radius there."""
    for x, y, radius in truth.tolist():
        side, (dx, dy) = round(2 * radius * rng.uniform(1.1, 1.5)), rng.uniform(-0.06, 0.06, 2) * radius
        close_up = np.asarray(cv2.getRectSubPix(picture, (side, side), (x - dx, y - dy)), np.uint8)
        yield close_up, np.array([[(side - 1) / 2 + dx, (side - 1) / 2 + dy, radius]])


def tray_of(
    coins: Sequence[Cut], surface: str, rng: np.random.Generator, *, tilt: float = 0, pile: bool = False
) -> tuple[Picture, Array, list[str]]:
    """Coins cut from pictures, at their true relative sizes on a drawn surface; their circles and their names.

    Other things get any size from 16 to 28 mm. With `pile`, the last coin hides 20% to 80% of the first one's width.
    """
    faces, names = [crop(picture, Outline(*circle)) for picture, circle, _ in coins], [name for *_, name in coins]
    zoom = min(2.6, 14.5 / np.sqrt(len(coins)))
    radii = [zoom * collages.DIAMETERS_MM.get(name, rng.uniform(16, 28)) for name in names]
    spots = render.free_spots(radii, 1280, 960, rng)
    if pile:
        under, turn = spots[0], np.arctan2(480 - spots[0].y, 640 - spots[0].x)
        apart = radii[-1] + under.radius * (1 - 2 * rng.uniform(0.2, 0.8))
        spots[-1] = Outline(under.x + apart * np.cos(turn), under.y + apart * np.sin(turn), radii[-1])
    spots = collages.tilted(spots, tilt, 960)
    picture = collages.lay(collages.surface(surface, 1280, 960, rng), faces, spots, rng)
    return picture, np.array([(spot.x, spot.y, spot.radius) for spot in spots]), names
