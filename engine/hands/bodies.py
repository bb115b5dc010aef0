"""Finding a person's arms in a colour picture."""

from pathlib import Path

import numpy as np

from engine.hands import weights
from engine.hands.blaze import Detector, Model, Square, turn_of
from engine.hands.types import Body
from engine.types import Picture

LIKELY = 0.5

_ARMS = slice(11, 17)


class BodyFinder:
    def __init__(self, folder: Path) -> None:
        detector = Model(weights.load(folder, weights.BODIES), darkest=-1)
        self._people = Detector(detector, [(28, 2), (14, 2), (7, 6)])
        self._joints = Model(weights.load(folder, weights.BODY_LANDMARKS))

    def find(self, picture: Picture, most: int = 2) -> list[Body]:
        """The people with the largest faces, who are the nearest."""
        people = sorted(self._people.detect(picture, Square.around(picture), LIKELY), key=lambda face: -face.side)
        bodies = []
        for person in people[:most]:
            hips, above = person.points[:2]
            square = Square(hips[0], hips[1], 2.5 * float(np.linalg.norm(above - hips)), turn_of(hips, above))
            joints, presence, *_ = self._joints.run(square.cut(picture, self._joints.pixels))
            arms = joints.reshape(-1, 5)[_ARMS]
            places = square.place(arms[:, :2] / self._joints.pixels)
            places[arms[:, 3] < 0] = np.nan  # The logit of being visible.
            if presence[0] > LIKELY:
                bodies.append(Body(*places.reshape(3, 2, 2)))
        return bodies
