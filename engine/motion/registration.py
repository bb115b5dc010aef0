"""Whether two glimpses show the same table from the same place."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from engine.motion.glimpse import TONE_PER_E, Glimpse, Plane, Spot, discs
from engine.types import Point

DARK = 16
"""A mean grey level below which nothing can be seen."""
_MARKED = 3
_LOUDEST = 6


@dataclass(frozen=True)
class Registration:
    shift: Point
    """What takes the earlier picture to the later; nothing, where the table has too few marks to tell."""
    agreement: float
    """How alike their marks are after that shift, up to 1."""
    marks: float
    """The share of the plainer picture that has marks."""

    @property
    def distance(self) -> float:
        return float(np.hypot(*self.shift))

    @property
    def lost(self) -> bool:
        return self.marks > 0.08 and self.agreement < 0.15


def register(earlier: Glimpse, later: Glimpse, ignore: Sequence[Spot] = ()) -> Registration:
    """`ignore` names loose things, which would otherwise pass for the table where it is plain."""
    hidden = discs(later.shape, ignore, 1.6)
    one, other = _marks(earlier, hidden), _marks(later, hidden)
    marks = min(cv2.countNonZero(one), cv2.countNonZero(other)) / one.size
    in_place = _agreement(one, other)
    if marks < 0.02 or in_place > 0.9:
        return Registration((0, 0), in_place, marks)
    (dx, dy), _ = cv2.phaseCorrelate(one.copy(), other.copy())
    moved = _agreement(cv2.warpAffine(one, np.array([[1, 0, dx], [0, 1, dy]]), later.shape[::-1]), other)
    if moved > max(0.3, in_place + 0.1):
        return Registration((dx, dy), moved, marks)
    return Registration((0, 0), max(in_place, moved), marks)


def is_dark(glimpse: Glimpse) -> bool:
    return max(glimpse.light) < DARK and float(glimpse.edges.max()) < TONE_PER_E


def is_blank(glimpse: Glimpse, usual: Glimpse) -> bool:
    """Whether the camera sees something plain in place of the table."""
    if is_dark(glimpse):
        return True
    marks, usual_marks = _share_marked(glimpse), _share_marked(usual)
    gains = np.log(np.add(glimpse.light, DARK) / np.add(usual.light, DARK))
    other_colour = float(np.ptp(gains)) > 0.3 or float(np.abs(gains).max()) > 0.6
    return marks < 0.02 and (other_colour or usual_marks > 0.2)


def _share_marked(glimpse: Glimpse) -> float:
    return cv2.countNonZero(_marks(glimpse, np.zeros(glimpse.shape, np.uint8))) / glimpse.tone[..., 0].size


def _marks(glimpse: Glimpse, hidden: Plane) -> Plane:
    """Detail without its noise, and capped, so that a wide faint pattern outvotes a small bright thing."""
    marks = cv2.GaussianBlur(glimpse.grey_detail(), (3, 3), 0)
    marks[(np.abs(marks) < _MARKED / 2) | (hidden > 0)] = 0
    return np.asarray(marks.clip(-_LOUDEST, _LOUDEST))


def _agreement(one: Plane, other: Plane) -> float:
    return float(np.vdot(one, other)) / max(1.0, cv2.norm(one) * cv2.norm(other))
