"""Tables of every kind, and the things on them that are not dice."""

from math import cos, sin, tau

import cv2
import numpy as np

from engine.dice.render import surfaces
from engine.dice.render.presets import print_craps_layout
from engine.dice.render.texture import Colour, any_colour, clouds, paint, relight, scaled, speckle, tinted
from engine.dice.render.variety import log_uniform
from engine.types import Picture

_LETTERS = list("ABDEOPQRSCabdegoi0123456789004689 .:%&")
Pixel = tuple[int, int]


def any_table(rng: np.random.Generator, width: int, height: int, die_size: float) -> Picture:
    colour = any_colour(rng, rng.random() ** 2 if rng.random() < 0.6 else None)
    if rng.random() < 0.15:
        colour = any_colour(rng, rng.uniform(0, 0.25), rng.uniform(0.65, 0.95))
    kinds = {"felt": 0.26, "wood": 0.2, "carpet": 0.14, "embossed": 0.12, "weave": 0.14, "marble": 0.07, "craps": 0.07}
    kind = rng.choice(list(kinds), p=list(kinds.values()))
    match kind:
        case "wood":
            pale = rng.random()
            colour = scaled((30 + 150 * pale, 70 + 130 * pale, 200), rng.uniform(0.35, 1.15))
            turned = rng.random() < 0.5
            table = surfaces.wood(
                rng, *((height, width) if turned else (width, height)), colour, rng.uniform(0.01, 0.14)
            )
            return np.asarray(cv2.transpose(table), np.uint8) if turned else table
        case "carpet":
            pile = clouds(rng, width, height, log_uniform(rng, 1.5, 3 + die_size / 3))
            return tinted(1 + log_uniform(rng, 0.06, 0.35) * pile, colour)
        case "embossed":
            return _embossed(rng, width, height, colour, log_uniform(rng, 3, 6 + die_size / 2))
        case "weave":
            return _weave(rng, width, height, colour, log_uniform(rng, 3, die_size))
        case "marble":
            swirl = np.sin(clouds(rng, width, height, die_size * rng.uniform(0.5, 3)) * float(rng.uniform(1, 4)))
            return tinted(1 + float(rng.uniform(0.05, 0.4)) * swirl, colour)
    table = surfaces.felt(rng, width, height, colour, rng.uniform(0, 0.06))
    if kind == "craps":
        cloth = np.asarray(cv2.resize(table, None, fx=(zoom := rng.uniform(1, 2.6)), fy=zoom), np.uint8)
        print_craps_layout(cloth, any_colour(rng, 0.1, 0.9), any_colour(rng, value=0.9))
        top, left = rng.integers(np.subtract(cloth.shape[:2], (height, width)) + 1)
        return cloth[top : top + height, left : left + width].copy()
    return table


def _embossed(rng: np.random.Generator, width: int, height: int, colour: Colour, grain: float) -> Picture:
    """Leather and looped pile in a raking light: bright cells with dark pits, just as pips are."""
    relief = np.abs(clouds(rng, width, height, grain)) ** float(rng.uniform(0.4, 1))
    slope = relief - np.roll(relief, rng.choice([-2, -1, 1, 2], 2), (0, 1))
    shade = slope / slope.std() + float(rng.uniform(0, 1)) * (relief - relief.mean()) / relief.std()
    return tinted((1 + log_uniform(rng, 0.06, 0.35) * shade).clip(0), colour)


def _weave(rng: np.random.Generator, width: int, height: int, colour: Colour, pitch: float) -> Picture:
    """Cloth, mesh, checks and polka dots."""
    turn = rng.uniform(0, tau)
    c, s = cos(turn) * tau / pitch, sin(turn) * tau / pitch
    x, y = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
    wobble = speckle(rng, width, height, 6 * pitch) * float(rng.uniform(0, 1))
    warp, weft = np.sin(x * c + y * s + wobble), np.sin(y * c - x * s + wobble)
    pattern = (warp * weft, (warp + weft) / 2, np.maximum(warp, weft))[int(rng.integers(3))]
    sharp = np.clip((pattern - float(rng.uniform(0, 0.7))) * float(rng.uniform(1, 6)), -1, 1)
    depth = float(rng.uniform(-0.45, 0.45) if rng.random() < 0.7 else rng.choice([-0.95, 0.95]))
    return tinted(1 + depth * sharp + 0.04 * speckle(rng, width, height, 2), colour)


def add_bowl(table: Picture, rng: np.random.Generator) -> None:
    """The wall of a bowl, cup or tray, and what lies beyond it."""
    height, width = table.shape[:2]
    away = surfaces.radius_from(width, height, width * rng.uniform(0.45, 0.55), height * rng.uniform(0.45, 0.55))
    beyond = away / float(max(width, height) * rng.uniform(0.36, 0.55)) - 1
    rings = 1 + float(rng.uniform(0, 0.6)) * np.sin(beyond * float(rng.uniform(15, 70)))
    wall = np.clip(beyond * log_uniform(rng, 8, 80), 0, 1)
    relight(table, 1 + wall * (rings * log_uniform(rng, 0.12, 1.8) - 1))


def add_rosette(table: Picture, rng: np.random.Generator, place: Pixel, die_size: float) -> None:
    """Bold rings about a spot, as on a coaster, a printed circle or the floor of a shaker."""
    colours = [any_colour(rng, value=value) for value in (1, rng.uniform(0, 0.3), rng.uniform(0.5, 1))]
    colours[0] = scaled(colours[0], rng.uniform(1, 3))
    middle = round(place[0] + rng.normal(0, die_size / 4)), round(place[1] + rng.normal(0, die_size / 4))
    radii = die_size * (rng.uniform(0.7, 1.3) + rng.uniform(0.03, 0.3, rng.integers(2, 8)).cumsum())
    for radius in radii[::-1]:
        cv2.circle(table, middle, round(radius), colours[rng.integers(3)], -1, cv2.LINE_AA)
    if rng.random() < 0.6:
        floor = np.full_like(table, colours[1])
        _grille(floor, rng, middle, die_size * 0.6, colours[0])
        away = surfaces.radius_from(table.shape[1], table.shape[0], *middle)
        paint(table, floor, (radii[0] - away).clip(0, 1).astype(np.float32))


def add_clutter(table: Picture, rng: np.random.Generator, die_size: float, things: int) -> None:
    height, width = table.shape[:2]
    makers = (_chip, _chip, *[_print] * 3, _dots, _cable, _card, _ring, _scribble, _grille, _pebble, _gadget, _gadget)
    for _ in range(things):
        place = int(rng.integers(width)), int(rng.integers(height))
        colour = any_colour(rng, rng.random() ** 2, rng.choice([0.08, 0.95, rng.random()]))
        makers[rng.integers(len(makers))](table, rng, place, die_size * log_uniform(rng, 0.5, 1.8), colour)


def _chip(table: Picture, rng: np.random.Generator, place: Pixel, size: float, _: Colour) -> None:
    draw_chip(table, rng, place, size)


def draw_chip(table: Picture, rng: np.random.Generator, place: Pixel, radius: float) -> None:
    body, mark = any_colour(rng), any_colour(rng, 0.1, rng.choice([0.95, 0.95, 0.1]))
    whole, spots, turn = round(radius), int(rng.choice([4, 6, 8])), rng.uniform(0, 90)
    cv2.circle(table, (place[0] + whole // 9, place[1] + whole // 7), whole, scaled(body, 0.3), -1, cv2.LINE_AA)
    cv2.circle(table, place, whole, body, -1, cv2.LINE_AA)
    for start in turn + np.arange(spots) * 360 / spots:
        cv2.ellipse(table, place, (whole, whole), 0, start, start + 130 / spots, mark, -1, cv2.LINE_AA)
    cv2.circle(table, place, round(radius * 0.76), body, -1, cv2.LINE_AA)
    inlaid = rng.random() < 0.6
    cv2.circle(table, place, round(radius * 0.58), mark, -1 if inlaid else 1, cv2.LINE_AA)
    surfaces.write(table, str(rng.choice([1, 5, 25, 100])), *place, radius * 0.4, body if inlaid else mark, 1)


def _print(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    """The holes in bold letters pass for pips."""
    ink = np.zeros(table.shape[:2], np.uint8)
    text = "".join(rng.choice(_LETTERS, rng.integers(1, 7)))
    surfaces.write(ink, text, *place, size * rng.uniform(0.3, 1.2), (255, 255, 255), int(rng.integers(1, 4)))
    turn = cv2.getRotationMatrix2D(place, rng.uniform(0, 360) * (rng.random() < 0.6), 1)
    cover = cv2.warpAffine(ink, turn, ink.shape[::-1]).astype(np.float32) / np.float32(255)
    paint(table, tinted(np.ones_like(cover), colour), cover)


def add_dust(table: Picture, rng: np.random.Generator) -> None:
    """Lint and crumbs, each of which could be the pip of a one."""
    height, width = table.shape[:2]
    for x, y, wide, tall in rng.integers((0, 0, 1, 0), (width, height, 4, 3), (rng.integers(1, 12), 4)).tolist():
        colour = scaled((255, 255, 255), rng.choice([0.1, 1, rng.random()]))
        cv2.ellipse(table, (x, y), (wide, tall), rng.uniform(0, 180), 0, 360, colour, -1, cv2.LINE_AA)


def _dots(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    """Screws, holes, crumbs and knots: pips without a die."""
    radius = max(1, round(size * rng.uniform(0.06, 0.2)))
    for x, y in rng.normal(place, size * rng.uniform(0.4, 1.5), (rng.integers(1, 8), 2)):
        cv2.circle(table, (round(x), round(y)), radius, colour, -1, cv2.LINE_AA)


def _cable(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    along = np.linspace(-1, 1, 24)[:, None]
    path = [
        np.rint(place + along * rng.normal(0, 6 * size, 2) + along**2 * rng.normal(0, 3 * size, 2)).astype(np.int32)
    ]
    thickness = max(1, round(size * log_uniform(rng, 0.03, 0.5)))
    cv2.polylines(table, path, False, colour, thickness, cv2.LINE_AA)
    if thickness > 4:
        cv2.polylines(table, path, False, scaled(colour, 1.6), thickness // 4, cv2.LINE_AA)


def _card(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    """Paper, keys, tiles and boxes, some with a letter on them."""
    sides = (size, size) if rng.random() < 0.4 else (size * rng.uniform(0.3, 5), size * rng.uniform(1, 5))
    corners = np.rint(cv2.boxPoints((place, sides, rng.uniform(0, 180)))).astype(np.int32)
    cv2.fillConvexPoly(table, corners + np.int32(size / 12), scaled(colour, 0.3), cv2.LINE_AA)
    cv2.fillConvexPoly(table, corners, colour, cv2.LINE_AA)
    if rng.random() < 0.6:
        ink = (20, 20, 20) if max(colour) > 120 else (230, 230, 230)
        surfaces.write(table, str(rng.choice(list("AEKQRSX2457#+"))), *place, size * 0.5, ink, 1)


def _gadget(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    """Phones, plugs and laptops, whose rounded corners are like a die's."""
    sides = size * log_uniform(rng, 0.2, 6), size * log_uniform(rng, 0.6, 6)
    corners = np.rint(cv2.boxPoints((place, sides, rng.uniform(0, 180)))).astype(np.int32)
    rounding = size * rng.uniform(0.2, 1.2)
    for width, gain in ((1, rng.uniform(0.1, 1.6)), (rng.uniform(0.5, 0.9), 1)):
        cv2.fillConvexPoly(table, corners, scaled(colour, gain))
        cv2.polylines(table, [corners], True, scaled(colour, gain), max(1, round(rounding * width)), cv2.LINE_AA)


def _ring(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    axes = round(size * rng.uniform(0.2, 2)), round(size * rng.uniform(0.2, 2))
    thickness = max(1, round(size * rng.uniform(0.03, 0.25)))
    cv2.ellipse(table, place, axes, rng.uniform(0, 180), 0, rng.uniform(200, 500), colour, thickness, cv2.LINE_AA)


def _scribble(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    path = np.rint(place + rng.normal(0, size / 3, (14, 2)).cumsum(0)).astype(np.int32)
    cv2.polylines(table, [path], False, colour, max(1, round(size / 25)), cv2.LINE_AA)


def _grille(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    pitch, turn, bars = size * rng.uniform(0.15, 0.8), rng.uniform(0, tau), int(rng.integers(3, 8))
    along, across = np.array([[cos(turn), sin(turn)], [-sin(turn), cos(turn)]]) * pitch
    lines = [
        np.rint([place + a * step - b * bars, place + a * step + b * bars]).astype(np.int32)
        for a, b in ((along, across), (across, along))
        for step in range(-bars, bars + 1)
    ]
    cv2.polylines(table, lines, False, colour, max(1, round(pitch * rng.uniform(0.05, 0.45))), cv2.LINE_AA)


def _pebble(table: Picture, rng: np.random.Generator, place: Pixel, size: float, colour: Colour) -> None:
    """Coins, counters and buttons, with a highlight that is no pip."""
    axes = round(size * 0.55), round(size * rng.uniform(0.35, 0.55))
    turn, step = rng.uniform(0, 180), max(1, round(size / 10))
    cv2.ellipse(table, (place[0] + step, place[1] + step), axes, turn, 0, 360, scaled(colour, 0.3), -1, cv2.LINE_AA)
    cv2.ellipse(table, place, axes, turn, 0, 360, colour, -1, cv2.LINE_AA)
    shine = place[0] - 2 * step, place[1] - 2 * step
    cv2.ellipse(table, shine, (step, step // 2), turn, 0, 360, scaled(colour, 1.8), -1, cv2.LINE_AA)
