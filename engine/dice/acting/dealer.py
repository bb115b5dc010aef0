"""The moves that scripts are made of. Each yields its frames, and leaves the table as it ends."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import atan2, cos, hypot, pi, sin

import numpy as np

from engine.dice.acting import props
from engine.dice.acting.props import Prop
from engine.dice.acting.stage import Moment, Outcome
from engine.dice.render import layout
from engine.dice.render.pose import Pose
from engine.dice.render.rig import Rig
from engine.types import Point

Frames = Iterator[Moment]

UP, DOWN = -pi / 2, pi / 2
SKINS = ((135, 165, 220), (95, 130, 185), (60, 85, 130))
LOAD = 0.4
"""How often a loaded die shows its favourite face."""


class Dealer:
    """Places are pixels. `loaded` is the favourite face of the first die; `cocked` the share of throws that lean."""

    def __init__(
        self, rig: Rig, seed: int, *, count: int, fps: float = 30, loaded: int | None = None, cocked: float = 0
    ) -> None:
        self.rig, self.rng, self.count = rig, np.random.default_rng(seed), count
        self.width, self.height, self.die_size = rig.camera.width, rig.camera.height, rig.camera.die_size
        self.dice: list[Pose] = []
        self.held: list[Pose] = []
        self.props: dict[Prop, Point] = {}
        self._fps, self._loaded, self._cocked = fps, loaded, cocked
        self._skin = SKINS[seed % len(SKINS)]

    def hand(self, heading: float = UP) -> Prop:
        return props.hand(min(3.2 * self.die_size, self.height / 3), heading, self._skin, 1.1 * self.height)

    def chance(self, share: float) -> bool:
        return bool(self.rng.random() < share)

    def anywhere(self) -> Point:
        return self.pixel(Pose.resting(1, *layout.landing_place(self.rig, self.rng)))

    def pixel(self, die: Pose) -> Point:
        x, y = self.rig.camera.project(die.centre[None])[0]
        return float(x), float(y)

    def on_table(self, place: Point) -> Point:
        return self.rig.camera.on_table(place[0] / self.width, place[1] / self.height)

    def offstage(self, place: Point, heading: float = UP) -> Point:
        """Where a hand that points along `heading` comes from to reach a place."""
        return place[0], self.height / 2 - sin(heading) * (self.height / 2 + 5 * self.die_size)

    def roll(self) -> list[Pose]:
        """Where the next throw will end."""
        faces = self.rng.integers(1, 7, self.count).tolist()
        if self._loaded:
            others = [face for face in range(1, 7) if face != self._loaded]
            faces[0] = self._loaded if self.chance(LOAD) else int(self.rng.choice(others))
        dice = layout.scattered(self.rig, faces, self.rng, gap=0.4)
        if self.chance(self._cocked):
            dice[-1] = dice[-1].rolled(self.rng.uniform(0, 2 * pi), self.rng.uniform(0.5, 0.7))
        return dice

    def frame(self, light: float = 1) -> Moment:
        return Moment(tuple(self.dice), tuple(self.props.items()), tuple(self.held), light)

    def steps(self, seconds: float) -> list[float]:
        """How far along each frame is, ending at 1."""
        frames = max(1, round(seconds * self._fps))
        return [(index + 1) / frames for index in range(frames)]

    def wait(self, seconds: float) -> Frames:
        return iter([self.frame()] * len(self.steps(seconds)))

    def ending(self, frames: Frames) -> Frames:
        """The same frames, the last marked as the end of a true roll."""
        last = next(frames)
        for frame in frames:
            yield last
            last = frame
        faces = tuple(sorted(die.face for die in last.dice))
        yield replace(last, outcome=Outcome(faces, cocked=any(die.lean > 0.1 for die in last.dice)))

    def together(self, main: Frames, beside: Frames) -> Frames:
        """Two moves at once, for as long as the first lasts."""
        for _ in main:
            next(beside, None)
            yield self.frame()

    def move(self, prop: Prop, to: Point, seconds: float, taking: Sequence[int] = ()) -> Frames:
        """Ease a prop to a place, with whatever is held and the dice at the indexes `taking`."""
        start = np.array(self.props[prop])
        for step in self.steps(seconds):
            x, y = start + (to - start) * step**2 * (3 - 2 * step)
            dx, dy = np.subtract(self.on_table((x, y)), self.on_table(self.props[prop]))
            self.props[prop] = x, y
            self.held = [die.moved(dx, dy) for die in self.held]
            self.dice = [die.moved(dx, dy) if index in taking else die for index, die in enumerate(self.dice)]
            yield self.frame()

    def enter(self, prop: Prop, to: Point, heading: float = UP, seconds: float = 0.4) -> Frames:
        self.props[prop] = self.offstage(to, heading)
        yield from self.move(prop, to, seconds)

    def leave(self, prop: Prop, heading: float = UP, seconds: float = 0.35, taking: Sequence[int] = ()) -> Frames:
        yield from self.move(prop, self.offstage(self.props[prop], heading), seconds, taking)
        del self.props[prop]
        self.dice = [die for index, die in enumerate(self.dice) if index not in taking]

    def tumble(
        self, starts: Sequence[Point], ends: Sequence[Pose], seconds: float, *, wall: float | None = None
    ) -> Frames:
        """From places on the table to poses, bouncing and slowing; by way of a wall at x = `wall`, if there is one."""
        shares = self.rng.uniform(0.75, 1, len(ends))
        shares /= shares.max()
        for step in self.steps(seconds):
            self.dice = [
                _in_flight(start, end, max(0, 1 - step / share), wall)
                for start, end, share in zip(starts, ends, shares, strict=True)
            ]
            yield self.frame()

    def collect(self, heading: float = UP) -> Frames:
        hand = self.hand(heading)
        self.dice.sort(key=lambda die: self.pixel(die)[0])
        yield from self.enter(hand, self.pixel(self.dice[0]), heading)
        while self.dice:
            yield from self.move(hand, self.pixel(self.dice[0]), 0.15)
            self.dice = self.dice[1:]
        yield from self.leave(hand, heading)

    def distract(self) -> Frames:
        """Something that leaves the dice as they lie."""
        kind = self.rng.integers(3)
        if kind == 0:
            hand = self.hand(DOWN)
            yield from self.enter(hand, self.pixel(self.dice[0]), DOWN)
            yield from self.wait(self.rng.uniform(0, 0.6))
            yield from self.leave(hand, DOWN)
        elif kind == 1:
            shadow = props.shadow(self.height / 2.5)
            yield from self.enter(shadow, self.pixel(self.dice[0]), DOWN, 0.5)
            yield from self.wait(self.rng.uniform(0, 0.6))
            yield from self.leave(shadow, DOWN, 0.5)
        else:
            yield from (self.frame(light=self.rng.uniform(0.65, 1.1)) for _ in self.steps(0.5))
        yield from self.wait(0.4)


def _in_flight(start: Point, end: Pose, left: float, wall: float | None) -> Pose:
    """A die with the share `left` of its flight to go."""
    if not left:
        return end
    # Unfolded at the wall, the path is a straight line.
    x, y = end.centre[:2]
    dx, dy = (x if wall is None else 2 * wall - x) - start[0], y - start[1]
    to_go = 0.8 * left**2 + 0.2 * left
    heading, distance = atan2(dy, dx), hypot(dx, dy) * to_go
    across = start[0] + dx - distance * cos(heading)
    if wall is not None:
        across, heading = wall - abs(wall - across), pi - heading
    hop = 0.9 * left**2 * abs(sin(3 * pi * left))
    return end.rolled(heading, -max(1.3 * distance, 5 * to_go)).moved(across - x, -dy * to_go, hop)
