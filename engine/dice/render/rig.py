"""A camera over a table, with its light and its dice."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.dice.render.camera import Camera
from engine.dice.render.cube import Light, Sprite, Window, cast_die, cast_shadow
from engine.dice.render.pose import Pose
from engine.dice.render.sensor import add_noise
from engine.dice.render.style import WHITE, DieStyle
from engine.dice.render.texture import Field, paint, relight
from engine.dice.render.truth import Truth, truth_of
from engine.types import Picture

_Cast = tuple[tuple[Window, Field] | None, Sprite | None]


@dataclass
class Rig:
    camera: Camera
    backdrop: Picture
    """The empty table."""
    light: Light = field(default_factory=Light)
    styles: Sequence[DieStyle] = (WHITE,)
    """Dealt to the dice in turn."""
    reach: tuple[float, float] = (0.38, 0.36)
    """Dice land in an ellipse about the middle, with these fractions of the frame as its radii."""
    grain: float = 2
    """The spread of the sensor's noise, in grey levels."""
    _last: dict[tuple[Pose, DieStyle], _Cast] = field(default_factory=dict, init=False, repr=False)

    def draw(self, poses: Sequence[Pose], *, noise: np.random.Generator | None = None) -> Picture:
        dice = sorted(self._dealt(poses), key=lambda die: -np.linalg.norm(die[0].centre - self.camera.position))
        casts = {die: self._last.get(die) or self._cast(*die) for die in dice}
        self._last = casts
        frame = self.backdrop.copy()
        for shadow, _ in casts.values():
            if shadow:
                relight(frame[shadow[0]], shadow[1])
        for _, sprite in casts.values():
            if sprite:
                paint(frame[sprite.window], sprite.colour, sprite.cover)
        return frame if noise is None else add_noise(frame, self.grain, noise)

    def truth(self, poses: Sequence[Pose]) -> list[Truth]:
        return [
            truth_of(self.camera, pose, style, [other for other in poses if other is not pose])
            for pose, style in self._dealt(poses)
        ]

    def _dealt(self, poses: Sequence[Pose]) -> list[tuple[Pose, DieStyle]]:
        return [(pose, self.styles[index % len(self.styles)]) for index, pose in enumerate(poses)]

    def _cast(self, pose: Pose, style: DieStyle) -> _Cast:
        return cast_shadow(self.camera, self.light, pose, style), cast_die(self.camera, self.light, pose, style)
