"""What the other coins in a picture say about each one: the colour of silver in this light, and how much is foreign."""

from collections.abc import Sequence

import numpy as np

from engine.coins import evidence
from engine.coins.ellipses import Array
from engine.coins.objects import Found
from engine.coins.types import NAMES

_PENNY = NAMES.index("penny")
_SILVER = [NAMES.index(name) for name in ("nickel", "dime", "quarter")]
_TINT_SPREAD = np.array([0.05, 0.07])
_FOREIGN_ALONE = 0.25
"""The share of foreign things that the odds of a lone coin allow for."""
_LEAST_FOREIGN = 0.06


def chances(found: Sequence[Found], by_size: Array) -> Array:
    """coins x designs, with `other` last."""
    odds = np.stack([each.odds for each in found]) + by_size + _metal_odds(found)
    shares = evidence.chances(odds)
    for _ in range(3):
        foreign = shares[:, -1]
        share = np.maximum((2 * _FOREIGN_ALONE + foreign.sum() - foreign) / (len(found) + 1), _LEAST_FOREIGN)
        trust = np.log((1 - share) / share * _FOREIGN_ALONE / (1 - _FOREIGN_ALONE))
        shares = evidence.chances(odds + trust[:, None] * by_size.any(axis=1, keepdims=True))
    return shares


def _metal_odds(found: Sequence[Found]) -> Array:
    """Beside silver coins that matched, brass is plainly not silver, whatever the lamp."""
    tints, odds = np.array([each.evidence.tint for each in found]), np.zeros((len(found), len(found[0].odds)))
    silver = np.array([each.certain and each.odds.argmax() in _SILVER for each in found])
    if silver.any():
        off = (tints - np.median(tints[silver], axis=0)) / _TINT_SPREAD
        # A coin that mirrors the sky is bluer than the rest, and no other metal is.
        silvery = np.exp(-0.5 * (np.maximum(off, off / 2) ** 2).sum(axis=1))
        odds[:, _SILVER] = np.log(2.5 * silvery / (silvery + 0.15) + 0.04)[:, None]
        odds[:, _PENNY] = (0.4 * off[:, 0] - 0.8).clip(-1.5, 0.5)
    odds[[each.certain for each in found]] = 0
    return odds
