"""Finding the distinct faces among a design's examples, and averaging each."""

from collections.abc import Iterator

import numpy as np

from engine.coins.ellipses import Array
from engine.coins.matching import correlate, turned, unit

ALIKE = 5.2
"""The score at which an example belongs to a template."""
_MOST_SEEDS = 120
_NEIGHBOURS = 3


def averages(patterns: Array, weights: Array, *, least: int, most: int) -> Iterator[tuple[Array, Array]]:
    """Templates, commonest first, each with the numbers of the examples in it: at least `least` of them."""
    if len(patterns) < least:
        return
    free = np.ones(len(patterns), bool)
    seeds = np.linspace(0, len(patterns) - 1, min(len(patterns), _MOST_SEEDS)).astype(int)
    likeness = np.vstack(
        [correlate(patterns[some], patterns).max(axis=2) for some in np.array_split(seeds, 8) if len(some)]
    )
    untried = np.ones(len(seeds), bool)
    while most and (open_seeds := np.flatnonzero(untried & free[seeds])).size:
        crowding = np.sort(likeness[open_seeds] * free, axis=1)[:, -_NEIGHBOURS - 1 :].sum(axis=1)
        chosen = open_seeds[crowding.argmax()]
        untried[chosen] = False
        candidates = np.flatnonzero(free)
        template, members = _grown(patterns[seeds[chosen]], patterns[candidates], weights[candidates])
        if len(members) >= least:
            free[candidates[members]], most = False, most - 1
            yield template, candidates[members]


def _grown(template: Array, patterns: Array, weights: Array) -> tuple[Array, Array]:
    members = np.empty(0, int)
    for _ in range(4):
        scores = correlate(patterns, template[None])[:, 0]
        before, members = members, np.flatnonzero(scores.max(axis=1) > ALIKE)
        if not len(members) or len(members) == len(before) == 1:
            break
        aligned = turned(patterns[members], scores[members].argmax(axis=1))
        template = unit(np.tensordot(weights[members].astype(np.float32), aligned, 1)[None])[0]
    return template, members
