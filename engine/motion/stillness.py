"""What has moved lately, and what has lain still for the settle time."""

from collections import deque

import cv2
import numpy as np

from engine.motion.glimpse import NEIGHBOURS, Glimpse, Plane, glimpse_side
from engine.pictures import shrink
from engine.types import Landing, Picture, Region

HISTORY_S = 3.0
STILL_FRAMES = 3
STILL_SPAN_S = 0.2
REPLAY_FRAMES = 12
REPLAY_S = 1.0
REPLAY_WIDTH = 240
LEAST_MOTION = 4
"""Changed pixels of a glimpse; fewer are specks of noise."""
MOST_TREMOR = 200
_SLACK_S = 0.005
"""A frame that is this early still completes the settle time, which saves waiting for the next."""


class Stillness:
    """Follows frames of one size. `smallest` is the size in pixels of the smallest thing that matters, if known."""

    def __init__(self, settle: float, region: Region | None = None, smallest: float | None = None) -> None:
        self.settle = settle
        self.history: deque[Glimpse] = deque()
        self._region, self._smallest = region, smallest
        self._frames: deque[tuple[float, Picture]] = deque()
        self._replay: deque[tuple[float, Picture]] = deque()
        self._moved_at = self._announced = -np.inf

    def see(self, frame: Picture, at: float) -> Glimpse:
        if not self.history:
            self._begin(frame, at)
        half = shrink(frame, 2 * self._side)
        glimpse = Glimpse.of(shrink(half, self._side), at)
        if self.history:
            self._note(self._changes(self.history[-1], glimpse), at)
        self.history.append(glimpse)
        while at - self.history[0].at > self.settle + HISTORY_S and len(self.history) > 2:
            self.history.popleft()
        self._keep(frame, half, at)
        return glimpse

    @property
    def still_for(self) -> float:
        return self.history[-1].at - self._moved_at + _SLACK_S

    @property
    def at_rest(self) -> bool:
        return self.still_for >= self.settle

    def came_to_rest(self) -> bool:
        """True once for each rest of the whole region, the first included."""
        if not self.at_rest or self._announced == self._moved_at:
            return False
        self._announced = self._moved_at
        return True

    def restless(self) -> Plane:
        """A mask of what has moved within the settle time."""
        return np.asarray(self._changed_at > self.history[-1].at - self.settle + _SLACK_S, np.uint8) * np.uint8(255)

    def before_settling(self) -> Glimpse:
        """The glimpse of one settle time ago."""
        then = self.history[-1].at - self.settle + _SLACK_S
        return next((glimpse for glimpse in reversed(self.history) if glimpse.at <= then), self.history[0])

    def landing(self, doubt: str | None = None) -> Landing:
        rested_at = self.before_settling().at
        still = [frame for at, frame in self._frames if at > rested_at] or [self._frames[-1][1]]
        picks = np.linspace(0, len(still) - 1, min(STILL_FRAMES, len(still))).round().astype(int)
        replay = [frame for at, frame in self._replay if at <= rested_at + STILL_SPAN_S][-REPLAY_FRAMES:]
        side = round(REPLAY_WIDTH * max(self.zone.shape) / self.zone.shape[1])
        return Landing([still[index] for index in picks], [shrink(frame, side) for frame in replay], doubt)

    def _begin(self, frame: Picture, at: float) -> None:
        self._side = glimpse_side(frame, self._smallest)
        height, width = shrink(shrink(frame, 2 * self._side), self._side).shape[:2]
        self.scale: float = frame.shape[1] / width
        self.zone: Plane = np.full((height, width), 0 if self._region else 255, np.uint8)
        if self._region:
            cv2.fillPoly(self.zone, [np.rint(np.array(self._region) * (width, height)).astype(np.int32)], 255)
            self.zone = cv2.dilate(self.zone, NEIGHBOURS, iterations=2)
        self._changed_at = np.full((height, width), at)
        self._moved_at = at

    def _changes(self, previous: Glimpse, glimpse: Glimpse) -> Plane:
        changes: Plane = glimpse.changes(previous) & self.zone
        if LEAST_MOTION <= np.count_nonzero(changes) <= MOST_TREMOR:
            # A few specks may be a camera held in the hand.
            (dx, dy), _ = cv2.phaseCorrelate(*(each.grey_detail() for each in (previous, glimpse)))
            if 0.3 < np.hypot(dx, dy) < 3:
                changes &= glimpse.changes(previous.shifted((dx, dy)))
        return changes

    def _note(self, changes: Plane, at: float) -> None:
        if np.count_nonzero(changes) >= LEAST_MOTION:
            self._moved_at = at
            np.putmask(self._changed_at, changes, at)

    def _keep(self, frame: Picture, half: Picture, at: float) -> None:
        self._frames.append((at, frame))
        while at - self._frames[0][0] > STILL_SPAN_S + _SLACK_S:
            self._frames.popleft()
        step = REPLAY_S / REPLAY_FRAMES
        if not self._replay or at // step > self._replay[-1][0] // step:
            self._replay.append((at, half))
        while at - self._replay[0][0] > self.settle + REPLAY_S:
            self._replay.popleft()
