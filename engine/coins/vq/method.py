"""Training and reading by the paper's method."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from engine.coins.types import US_COINS, Coin, CoinReading, Outline
from engine.coins.vq.codebook import Codebook
from engine.coins.vq.edges import USUAL, Edges, Parameters, find_edges
from engine.types import Picture

_CENTS = {design.name: design.cents for design in US_COINS}
_NEVER_SURE = "the paper's method takes anything for one upright US coin, and can't tell when it is wrong"


def train(examples: Iterable[tuple[str, Picture]], parameters: Parameters = USUAL) -> Codebook:
    """From each coin's name and picture. A picture in which nothing stands out from the ground is passed over."""
    places = defaultdict(list)
    for name, picture in examples:
        if edges := find_edges(picture, parameters):
            places[name].append(edges.places)
    if len(places) < 2:
        raise ValueError("training needs pictures of at least two kinds of coin, each on a plain background")
    return Codebook.train(places)


def read(picture: Picture, codebook: Codebook, parameters: Parameters = USUAL) -> CoinReading:
    edges = find_edges(picture, parameters)
    if edges is None:
        return CoinReading((), "no coin stands out from the background")
    likelihoods = codebook.log_likelihoods(edges.places)
    name = max(likelihoods, key=likelihoods.__getitem__)
    chance = float(np.exp(likelihoods[name] - np.logaddexp.reduce(list(likelihoods.values()))))
    return CoinReading((Coin(_outline(picture, edges), name, _CENTS.get(name, 0), None, chance, _NEVER_SURE),))


def _outline(picture: Picture, edges: Edges) -> Outline:
    left, top, right, bottom = (side * picture.shape[1] / edges.picture.shape[1] for side in edges.box)
    width, height = right - left, bottom - top
    return Outline((left + right) / 2, (top + bottom) / 2, (width + height) / 4, (width - height) / (width + height))
