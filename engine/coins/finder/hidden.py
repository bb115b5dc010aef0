"""What keeps a count from being sure: coins that lie on each other or run out of the picture."""

import numpy as np

from engine.coins.ellipses import Array, Pyramid, points, polar_grid, reach
from engine.coins.finder.rims import RAYS, Rims

_RIM = polar_grid(1, 1, 1, RAYS)
_DEEP = 0.8
"""An outline that comes this near another's centre lies over it. Touching coins and their shadows come to 0.9."""
_CLEAR_ARC = 0.78
_LEAST_ARC = 0.3


def overlapping(outlines: Array) -> Array:
    x, y = points(outlines, _RIM)
    deep = (reach(outlines, x[:, 0], y[:, 0]).min(axis=2, initial=np.inf) < _DEEP) & ~np.eye(len(outlines), dtype=bool)
    either: Array = deep.any(axis=0) | deep.any(axis=1)
    return either


def cut_off(pyramid: Pyramid, outlines: Array) -> Array:
    return ~np.asarray(pyramid.shows(*points(outlines, 0.8 * _RIM)).all(axis=(1, 2)))


def glimpsed(rims: Rims, coins: Array) -> Array:
    """Which rims are a clear arc of coin size, the rest of which is under these coins or out of the picture."""
    radius = rims.outlines[:, 2]
    sized = np.flatnonzero((radius > 0.68 * coins[:, 2].min()) & (radius < 1.45 * coins[:, 2].max()))
    x, y = points(rims.outlines[sized], _RIM)
    nearest = reach(coins, x[:, 0], y[:, 0]).min(axis=0)
    open_air = (nearest > 1.12) & rims.shown[sized]
    covered = (nearest < 0.9) | ~rims.shown[sized]
    farthest = nearest.max(axis=1)
    # A coin's own shadow makes an arc too, but close by.
    under = (covered.mean(axis=1) > 0.08) & (farthest > 1.35)
    # A small coin can lie wholly on a large one. Round a lone coin, such a ring is more likely a holder.
    around = (nearest.min(axis=1) > 0.75) & (farthest > 1.3) & (farthest < 1.9) & (len(coins) > 1)
    clear = (rims.support[sized] * open_air).sum(axis=1) > _CLEAR_ARC * open_air.sum(axis=1)
    found = np.zeros(len(radius), bool)
    found[sized] = clear & (open_air.mean(axis=1) > _LEAST_ARC) & (under | around)
    return found
