"""One frame of a script, and its picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from engine.dice.acting.props import Prop
from engine.dice.render.pose import Pose
from engine.dice.render.rig import Rig
from engine.types import Picture, Point


@dataclass(frozen=True)
class Outcome:
    faces: tuple[int, ...]
    """Ascending."""
    cocked: bool = False


@dataclass(frozen=True)
class Moment:
    dice: tuple[Pose, ...] = ()
    props: tuple[tuple[Prop, Point], ...] = ()
    """Over the dice, lowest first."""
    held: tuple[Pose, ...] = ()
    """Over the props."""
    light: float = 1
    outcome: Outcome | None = None
    """Only on the frame at which a true roll ends."""


class Stage:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._last: tuple[Moment, Picture] | None = None

    def draw(self, moment: Moment) -> Picture:
        """The very same array for as long as nothing changes."""
        moment = replace(moment, outcome=None)
        if self._last is None or self._last[0] != moment:
            self._last = moment, self._draw(moment)
        return self._last[1]

    def _draw(self, moment: Moment) -> Picture:
        frame = self._rig.draw(moment.dice)
        for prop, place in moment.props:
            prop.lay_over(frame, place)
        if moment.held:
            frame = replace(self._rig, backdrop=frame).draw(moment.held)
        return frame if moment.light == 1 else np.asarray(cv2.convertScaleAbs(frame, alpha=moment.light), np.uint8)
