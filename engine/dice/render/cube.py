"""Casts rays at one die: a cube, trimmed by a ball, with bevelled edges."""

from dataclasses import dataclass
from math import cos, sin

import cv2
import numpy as np

from engine.dice.render.camera import Camera, Floats
from engine.dice.render.pose import CORNERS, Pose
from engine.dice.render.style import DieStyle, face_atlas
from engine.dice.render.texture import Field
from engine.types import Picture

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Light:
    heading: float = 2.2
    slant: float = 0.5
    """Radians from overhead."""
    ambient: float = 0.55
    shadow: float = 0.45
    softness: float = 0.1
    """The blur of a shadow's edge, in die sides."""

    @property
    def direction(self) -> Floats:
        return np.array([cos(self.heading) * sin(self.slant), sin(self.heading) * sin(self.slant), cos(self.slant)])


@dataclass(frozen=True)
class Sprite:
    window: Window
    colour: Picture
    cover: Field


def _window(camera: Camera, points: Floats, margin: float) -> Window | None:
    left, top = np.maximum(points.min(0) - margin, 0).astype(int).tolist()
    right, bottom = np.minimum(points.max(0) + margin + 1, (camera.width, camera.height)).astype(int).tolist()
    return (slice(top, bottom), slice(left, right)) if right > left + 1 and bottom > top + 1 else None


def cast_shadow(camera: Camera, light: Light, pose: Pose, style: DieStyle) -> tuple[Window, Field] | None:
    """The gain that the die's shadow leaves on the table."""
    corners = pose.place(CORNERS * min(1, 0.3 + style.corner / 2.5))
    towards = light.direction
    cast = camera.project(corners - corners[:, 2:] / towards[2] * towards)
    under = camera.project(corners * (1, 1, 0))
    blur = max(0.6, light.softness * camera.die_size)
    window = _window(camera, np.vstack([cast, under]), 2 * blur + 2)
    if window is None:
        return None
    rows, columns = window
    dark = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.float32)
    depth = light.shadow * (1 - 0.4 * style.translucency)
    for outline, gain in ((cast, depth), (under, min(0.9, depth + 0.15))):
        hull = cv2.convexHull(np.rint(outline - (columns.start, rows.start)).astype(np.int32))
        cv2.fillConvexPoly(dark, hull, gain)
    box = (int(blur) * 2 + 1,) * 2
    return window, np.asarray(1 - cv2.blur(cv2.blur(dark, box), box), np.float32)


def cast_die(camera: Camera, light: Light, pose: Pose, style: DieStyle) -> Sprite | None:
    outline = camera.project(pose.place(CORNERS))
    window = _window(camera, outline, 1)
    if window is None:
        return None
    rows, columns = window
    width, height = columns.stop - columns.start, rows.stop - rows.start
    # Small dice are drawn finer than the frame and large ones coarser, so that each costs about the same.
    size = float(np.ptp(outline, axis=0).max()) / 1.45
    fine = 2 if size < 24 else min(1, 130 / size)
    across, down = max(2, round(width * fine)), max(2, round(height * fine))
    xs = (np.arange(across, dtype=np.float32) + 0.5) * (width / across) + (columns.start - 0.5)
    ys = (np.arange(down, dtype=np.float32) + 0.5) * (height / down) + (rows.start - 0.5)
    to_die = (pose.rotation.T @ camera.rays).astype(np.float32)[:, :, None, None]
    rays = to_die[:, 0] * xs + (to_die[:, 1] * ys[:, None] + to_die[:, 2])
    rays /= np.sqrt((rays * rays).sum(0))
    eye = (pose.rotation.T @ (camera.position - pose.centre) * 2 / pose.side).astype(np.float32)

    points, depth = _hit(eye, rays, style)
    cover = np.clip(depth * (size * fine * 0.7) + 0.3, 0, 1)
    colour = _shade(points, eye, pose, light, style, _skin(points, style, camera.die_size))
    if fine <= 1:
        # Side faces are seen so flat that their pips would sparkle.
        colour = np.asarray(cv2.GaussianBlur(colour, (3, 3), 0.5), np.uint8)
    if fine != 1:
        how = cv2.INTER_AREA if fine > 1 else cv2.INTER_LINEAR
        colour = np.asarray(cv2.resize(colour, (width, height), interpolation=how), np.uint8)
        cover = cv2.resize(cover, (width, height), interpolation=how)
    return Sprite(window, colour, cover)


def _hit(eye: Floats, rays: Floats, style: DieStyle) -> tuple[Floats, Floats]:
    """Where each ray meets the die, and about how deep it passes under the surface (negative for a miss)."""
    # Starting each ray beside the die keeps float32 exact enough for a distant camera.
    start = eye[:, None, None] - rays * (rays * eye[:, None, None]).sum(0)
    step = 1 / np.where(np.abs(rays) < 1e-6, np.float32(1e-6), rays)
    middle, reach = -start * step, np.abs(step)
    off_centre = (start * start).sum(0)
    half = np.sqrt(np.maximum(style.corner**2 - off_centre, 0))
    near = np.clip((middle - reach).max(0), -half, 2)
    far = np.clip((middle + reach).min(0), -2, half)
    beyond = np.maximum(np.abs(start + rays * ((near + far) / 2)) - (1 - style.bevel), 0)
    depth = np.minimum(style.bevel - np.sqrt((beyond * beyond).sum(0)), style.corner - np.sqrt(off_centre))
    return np.clip(start + rays * near, -1, 1), depth


def _skin(points: Floats, style: DieStyle, size: float) -> Floats:
    cell = 40 if size < 40 else 64 if size < 76 else 112
    x, y, z = points
    ax, ay, az = np.abs(points)
    on_z = az >= np.maximum(ax, ay)
    on_x = ~on_z & (ax >= ay)
    across, along, out = (np.where(on_z, a, np.where(on_x, b, c)) for a, b, c in ((x, y, z), (y, z, x), (z, x, y)))
    tile = (2 + 2 * on_z.astype(np.float32) - 2 * on_x.astype(np.float32)) + (out < 0)
    half = (cell - 1) / 2
    atlas = face_atlas(style, cell)
    return np.asarray(cv2.remap(atlas, (across + 1) * half + tile * cell, (along + 1) * half, cv2.INTER_LINEAR))


def _shade(points: Floats, eye: Floats, pose: Pose, light: Light, style: DieStyle, skin: Floats) -> Picture:
    normals = (points - np.clip(points, style.bevel - 1, 1 - style.bevel)) / style.bevel
    on_ball = np.clip((np.sqrt((points * points).sum(0)) - style.corner) * 14 + 1, 0, 1)
    normals += on_ball * (points * 0.7 - normals)
    normals /= np.sqrt((normals * normals).sum(0)) + 1e-6
    lamp = pose.rotation.T @ light.direction
    halfway = lamp + eye / np.linalg.norm(eye)
    directions = np.array([lamp, halfway / np.linalg.norm(halfway), pose.rotation[2]], np.float32)
    lit, mirrored, up = (directions @ normals.reshape(3, -1)).reshape(points.shape)
    direct = np.clip(lit, 0, 1) / max(cos(light.slant), 0.6)
    gain = light.ambient * (0.72 + 0.28 * up) + (1 - light.ambient) * direct
    gain += style.translucency * 0.6 * (1 - gain)
    gain *= 1 + style.rim * np.maximum(on_ball, np.clip((1 - np.abs(normals).max(0)) * 12, 0, 1))
    # A flat face that mirrors the lamp only hazes over; the curves carry the bright highlights.
    curved = np.clip((1 - np.abs(normals).max(0)) * 30, 0.15, 1)
    shine = np.exp(np.maximum((mirrored - 1) * 45, -20)) * curved * (255 * style.gloss)
    lit_skin = cv2.multiply(skin, cv2.merge([gain] * 3))
    return np.asarray(cv2.add(lit_skin, cv2.merge([shine] * 3), dtype=cv2.CV_8U), np.uint8)
