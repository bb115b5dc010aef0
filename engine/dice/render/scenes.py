"""Any dice on any table through any camera: what the networks learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import cos, pi, radians, sin, tau

import cv2
import numpy as np

from engine.dice.render import clutter, sensor
from engine.dice.render.hand import draw_hand
from engine.dice.render.layout import clearance, landing_place
from engine.dice.render.pose import Pose
from engine.dice.render.rig import Rig
from engine.dice.render.surfaces import radius_from
from engine.dice.render.texture import Field, scaled
from engine.dice.render.truth import Truth
from engine.dice.render.variety import any_camera, any_light, any_style, log_uniform
from engine.types import Picture

MISHAPS = ("cocked", "stacked", "cut off", "covered")
_TRIES = 12
_LEAST_CONTRAST = 14


@dataclass(frozen=True)
class Scene:
    picture: Picture
    dice: tuple[Truth, ...]

    @property
    def faces(self) -> list[int]:
        return sorted(die.face for die in self.dice)

    @property
    def fair(self) -> bool:
        """Whether the roll stands."""
        return all(die.fair for die in self.dice)


def random_scene(
    seed: int,
    *,
    width: int = 640,
    height: int = 480,
    die_size: float | None = None,
    count: int | None = None,
    mishaps: Sequence[str] | None = None,
    table: Picture | None = None,
) -> Scene:
    """Whatever is not given is left to chance. Fewer than `count` dice are thrown where there is no room.

    `mishaps` are from MISHAPS; by chance one scene in five has one. `table` is a backdrop of the frame's size.
    """
    rng = np.random.default_rng(seed)
    if die_size is None:
        die_size = log_uniform(rng, 18, 80) if rng.random() < 0.85 else log_uniform(rng, 80, min(width, height) / 2)
    if count is None:
        count = int(rng.integers(1, 7) if rng.random() < 0.8 else rng.integers(7, 16))
    if mishaps is None:
        mishaps = [str(rng.choice(MISHAPS))] if rng.random() < 0.2 else []

    backdrop = clutter.any_table(rng, width, height, die_size) if table is None else table.copy()
    clutter.add_clutter(backdrop, rng, die_size, int(rng.integers(1, 14)) * (rng.random() < 0.6))
    if rng.random() < 0.4:
        clutter.add_dust(backdrop, rng)
    if rng.random() < 0.2:
        clutter.add_bowl(backdrop, rng)
    mixed = rng.random() < 0.4
    styles = [any_style(rng) for _ in range(4 if mixed else 1)]
    reach = max(0.05, 0.5 - 0.8 * die_size / width), max(0.05, 0.5 - 0.8 * die_size / height)
    rig = Rig(any_camera(rng, width, height, die_size), backdrop, any_light(rng), styles, reach)

    poses = _throw(rig, rng, count, mixed and rng.random() < 0.6)
    if poses and rng.random() < 0.15:
        ((x, y),) = rig.camera.project(poses[0].centre[None])
        clutter.add_rosette(rig.backdrop, rng, (round(x), round(y)), die_size)
    for mishap in mishaps:
        _spoil(rig, rng, poses, mishap)
    picture, dice = rig.draw(poses), rig.truth(poses)
    if "covered" in mishaps and dice:
        dice = _under(_cover(picture, rng, dice[int(rng.integers(len(dice)))]), dice)
    sensor.light_unevenly(picture, rng)
    if rng.random() < 0.2:
        dice = _under(sensor.add_glare(picture, rng, die_size), dice)
    picture = sensor.photograph(picture, rng, die_size)
    return Scene(picture, tuple(die if die.cut_off else _bleached(picture, die) for die in dice))


def _any_die(rng: np.random.Generator, x: float, y: float, turn: float, side: float = 1) -> Pose:
    return Pose.resting(int(rng.integers(1, 7)), x, y, turn + int(rng.integers(4)) * pi / 2, side)


def _fits(pose: Pose, poses: Sequence[Pose]) -> bool:
    return all(np.abs(pose.centre - other.centre).max() > 2 or clearance(pose, other) > -0.03 for other in poses)


def _in_frame(rig: Rig, pose: Pose) -> bool:
    camera = rig.camera
    ((x, y),) = camera.project(pose.moved(dz=0.5).centre[None])
    margin = 0.7 * camera.die_size * pose.side
    return bool(margin < x < camera.width - margin and margin < y < camera.height - margin)


def _throw(rig: Rig, rng: np.random.Generator, count: int, uneven: bool) -> list[Pose]:
    poses: list[Pose] = []
    huddle = rng.choice([0, 0, 0.3, 0.8])
    for _ in range(count):
        side = rng.uniform(0.75, 1.25) if uneven else 1
        for _ in range(_TRIES):
            if poses and rng.random() < huddle:
                pose = _beside(poses[int(rng.integers(len(poses)))], rng, side)
            else:
                pose = _any_die(rng, *landing_place(rig, rng), rng.uniform(0, tau), side)
            if _in_frame(rig, pose) and _fits(pose, poses):
                poses.append(pose)
                break
    return poses


def _squarely(pose: Pose, rng: np.random.Generator) -> float:
    """A heading straight out of one of its sides."""
    edge = pose.rotation[:, np.abs(pose.rotation[2]).argmin()]
    return float(np.arctan2(edge[1], edge[0])) + int(rng.integers(4)) * pi / 2


def _beside(other: Pose, rng: np.random.Generator, side: float) -> Pose:
    heading = _squarely(other, rng)
    skew = 0 if rng.random() < 0.45 else rng.uniform(0, pi / 2)
    away = (other.side + side * (cos(skew) + sin(skew))) / 2 + rng.exponential(0.05)
    slide = 0 if rng.random() < 0.35 else rng.uniform(-0.6, 0.6)
    dx, dy = away * cos(heading) - slide * sin(heading), away * sin(heading) + slide * cos(heading)
    return _any_die(rng, other.centre[0] + dx, other.centre[1] + dy, heading + skew, side)


def _spoil(rig: Rig, rng: np.random.Generator, poses: list[Pose], mishap: str) -> None:
    """Add one die that spoils the roll, if there is room for it."""
    for _ in range(_TRIES if poses and mishap != "covered" else 0):
        other = poses[int(rng.integers(len(poses)))]
        x, y, _ = other.centre
        heading, lean = _squarely(other, rng), radians(rng.uniform(20, 44))
        on_chip = mishap == "cocked" and rng.random() < 0.4
        if mishap == "stacked":
            dx, dy = rng.uniform(-0.35, 0.35, 2) * other.side
            pose = _any_die(rng, x + dx, y + dy, rng.uniform(0, tau), other.side).moved(dz=other.side)
        elif mishap == "cut off":
            along, edge = rng.uniform(0.1, 0.9), rng.integers(2) + rng.uniform(-0.2, 0.2) * rig.camera.die_size / 480
            place = rig.camera.on_table(*((along, edge) if rng.random() < 0.5 else (edge, along)))
            pose = _any_die(rng, *place, rng.uniform(0, tau))
        elif on_chip:
            pose = _any_die(rng, *landing_place(rig, rng), heading).rolled(heading, lean)
        else:
            away = other.side * (1 + cos(lean) + sin(lean)) / 2
            pose = _any_die(rng, x + away * cos(heading), y + away * sin(heading), heading, other.side)
            pose = pose.rolled(heading + pi, lean)
        if _fits(pose, poses) and (mishap == "cut off" or _in_frame(rig, pose)):
            if on_chip:
                prop = np.array([[pose.centre[0] - 1.2 * cos(heading), pose.centre[1] - 1.2 * sin(heading), 0.2]])
                ((x, y),) = rig.camera.project(prop)
                clutter.draw_chip(rig.backdrop, rng, (round(x), round(y)), rig.camera.die_size * 1.1)
            poses.append(pose)
            return


def _cover(picture: Picture, rng: np.random.Generator, die: Truth) -> Field:
    """Lay a fingertip or a chip over part of a die. Returns what it hides."""
    heading = rng.uniform(0, tau)
    if rng.random() < 0.6:
        palm = die.size * rng.uniform(3, 5)
        back = palm * rng.uniform(1.2, 1.5)
        x, y = die.x - back * cos(heading), die.y - back * sin(heading)
        skin = scaled((rng.uniform(110, 170), 170, 225), rng.uniform(0.35, 1.1))
        return draw_hand(picture, x, y, palm, heading=heading + 0.125, skin=skin)
    away, radius = die.size * rng.uniform(0.8, 1.3), die.size * 1.1
    place = round(die.x + away * cos(heading)), round(die.y + away * sin(heading))
    clutter.draw_chip(picture, rng, place, radius)
    return (radius_from(picture.shape[1], picture.shape[0], *place) < radius).astype(np.float32)


def _under(cover: Field, dice: Sequence[Truth]) -> list[Truth]:
    def hidden(die: Truth) -> float:
        middle = np.array([die.x, die.y])
        places = np.vstack([middle, middle + (np.array(die.outline) - middle) * 0.5])
        columns, rows = np.rint(places).astype(int).clip(0, np.array(cover.shape[::-1]) - 1).T
        return float((cover[rows, columns] > 0.7).mean())

    return [replace(die, hidden=max(die.hidden, hidden(die))) for die in dice]


def _bleached(picture: Picture, die: Truth) -> Truth:
    """A pip that light or dark has wiped from the picture is as good as covered."""
    patch = (3 + round(die.size * 0.3),) * 2
    lost = [np.ptp(cv2.getRectSubPix(picture, patch, pip), axis=(0, 1)).max() < _LEAST_CONTRAST for pip in die.pips]
    return replace(die, hidden=max(die.hidden, float(np.mean(lost)) / 2))
