"""Choosing the threshold, polarity and kernel, by looking at the picture through many thresholds."""

from dataclasses import dataclass, field, replace
from statistics import median

import cv2
import numpy as np

from engine.dice.grey.segment import Body, Grey, Setting, Spot, binarise, find_bodies, segment
from engine.types import Region

LEVELS = 16


@dataclass(eq=False)
class Mark:
    """One round spot, followed through the thresholds that show it."""

    dark: bool
    """The polarity that shows it: true for a light spot."""
    sightings: list[Spot] = field(default_factory=list)
    on_dice: int = 0
    """At how many thresholds it lay on something shaped like dice."""

    @property
    def spot(self) -> Spot:
        return self.sightings[len(self.sightings) // 2]


@dataclass
class Survey:
    grey: Grey
    region: Region | None
    levels: int
    views: dict[Setting, list[Body]] = field(default_factory=dict)
    marks: dict[tuple[bool, Spot], Mark] = field(default_factory=dict)

    def inside(self, spot: Spot) -> bool:
        place = spot.x / self.grey.shape[1], spot.y / self.grey.shape[0]
        return self.region is None or cv2.pointPolygonTest(np.array(self.region, np.float32), place, False) >= 0

    def wanted(self, body: Body) -> bool:
        return any(map(self.inside, body.pips))

    def steady(self, levels: float) -> list[Mark]:
        """The marks seen at this many thresholds or more."""
        return [mark for mark in dict.fromkeys(self.marks.values()) if len(mark.sightings) >= levels]

    def steadiness(self, body: Body, dark: bool) -> float:
        """At how many thresholds a usual pip of this body shows."""
        marks = [(mark.spot, len(mark.sightings)) for mark in self.steady(2) if mark.dark == dark]
        return median(max((levels for spot, levels in marks if pip.holds(spot)), default=0) for pip in body.pips)

    def best(self, dark: bool) -> list[Setting]:
        """The middle of the thresholds that show the most lasting pips on dice, then the extremes that come close."""
        scores = {setting: self.score(setting) for setting in self.views if setting.dark == dark}
        top = max(scores.values(), default=0)
        plateau = [setting for setting, score in scores.items() if score == top > 0]
        if not plateau:
            return []
        good = [setting for setting, score in scores.items() if score >= 0.85 * top]
        tries = dict.fromkeys([plateau[len(plateau) // 2], good[0], good[-1]])
        return [replace(setting, kernel=self._kernel(setting)) for setting in tries]

    def dice_bodies(self, setting: Setting) -> list[Body]:
        """The paper's pipeline at one setting, keeping what is shaped like dice."""
        return [
            body for body in find_bodies(segment(self.grey, setting).cleaned) if body.like_dice and self.wanted(body)
        ]

    def _lasting(self, setting: Setting) -> list[tuple[Spot, int]]:
        pips = [pip for body in self.views[replace(setting, kernel=1)] if body.like_dice for pip in body.pips]
        return [(pip, levels) for pip in pips if (levels := self.marks[setting.dark, pip].on_dice) > 1]

    def score(self, setting: Setting) -> int:
        return sum(levels for _, levels in self._lasting(setting))

    def _kernel(self, setting: Setting) -> int:
        """Under the gap between a six's pips, so that closing never joins them."""
        return max(1, int(median(pip.diameter for pip, _ in self._lasting(setting)) / 5.5))


def survey(grey: Grey, region: Region | None, levels: int) -> Survey:
    """Find the round spots at evenly spaced thresholds, in both polarities."""
    darkest, lightest, _, _ = cv2.minMaxLoc(grey)
    thresholds = np.unique(np.linspace(darkest, lightest, levels + 2)[1:-1].astype(int)).tolist()
    found = Survey(grey, region, levels)
    for dark in (False, True):
        recent: list[Mark] = []
        for threshold in thresholds:
            setting = Setting(threshold, dark)
            found.views[setting] = list(filter(found.wanted, find_bodies(binarise(grey, setting))))
            recent = _follow(found, setting, recent)
    return found


def _follow(found: Survey, setting: Setting, recent: list[Mark]) -> list[Mark]:
    """Join this threshold's spots to the marks of the one before, and return the marks that go on."""
    seen = [(spot, body) for body in found.views[setting] for spot in body.spots]
    if not seen:
        return []
    now = np.array([spot for spot, _ in seen])
    before = np.array([mark.sightings[-1] for mark in recent] or [Spot(0, 0, 0)])
    gaps = np.hypot(now[:, None, 0] - before[:, 0], now[:, None, 1] - before[:, 1])
    same = (gaps < 0.3 * now[:, None, 2]) & (np.abs(now[:, None, 2] - before[:, 2]) < 0.4 * before[:, 2])
    marks = []
    for (spot, body), known, index in zip(seen, same.any(axis=1), same.argmax(axis=1), strict=True):
        mark = recent[index] if known else Mark(setting.dark)
        mark.sightings.append(spot)
        mark.on_dice += body.like_dice
        found.marks[setting.dark, spot] = mark
        marks.append(mark)
    return marks
