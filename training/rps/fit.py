from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.rps import mixture
from engine.rps.reader.fitting import Examples, fit
from engine.rps.rules import Game


def fit_all(games: Sequence[Game], rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    """The arrays of every strategy."""
    rows = mixture.Rows.of(np.concatenate([mixture.patterns_of(game) for game in games]))
    best, curve = mixture.sweep(rows, rng)
    return best.arrays() | {
        "bic": np.array(curve),
        "rows": np.array(rows.size),
        "population": fit(Examples.of(games)),
        "move_counts": np.bincount(np.concatenate(games)[:, 1], minlength=3),
    }
