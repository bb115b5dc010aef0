"""Everything that the default reader has learnt, as plain arrays."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from engine.coins.ellipses import Array
from engine.coins.matching import Whitening, mirrored
from engine.coins.types import Design, Side

FORMAT = 1
SHIPPED = Path(__file__).with_name("model.npz")
SIDES: tuple[Side | None, ...] = (None, "heads", "tails")
NOT_MONEY = -1
"""The design of a template that was taught as `other`."""

_NETWORKS = ("rim", "look", "oddity", "judge")


@dataclass(frozen=True, eq=False)
class Network:
    """A classifier fitted by scikit-learn. Each layer's last row is its bias; one layer is a logistic regression."""

    layers: tuple[Array, ...]

    def logits(self, values: Array) -> Array:
        for number, layer in enumerate(self.layers):
            values = (np.maximum(values, 0) if number else values) @ layer[:-1] + layer[-1]
        return values


@dataclass(frozen=True, eq=False)
class Templates:
    patterns: Array
    designs: Array
    """For each, the number of its design, or NOT_MONEY."""
    sides: Array
    """For each, its place in SIDES."""

    @cached_property
    def in_mirror(self) -> Array:
        return mirrored(self.patterns)


@dataclass(frozen=True, eq=False)
class CoinModel:
    designs: tuple[Design, ...]
    """The US coins, then any that were taught."""
    whitening: Whitening
    templates: Templates
    rim: Network
    """From a rim's measures: is this a round object?"""
    look: Network
    """From colour and texture: which US coin, or none?"""
    oddity: Network
    """From the same: the ways in which a face differs from US coins, each in units of their own spread."""
    judge: Network
    """From the match and the look: the log odds of one design against `other`."""

    @classmethod
    @cache
    def shipped(cls) -> "CoinModel":
        with np.load(SHIPPED) as arrays:
            return cls.from_arrays(arrays)

    @cached_property
    def digest(self) -> str:
        arrays = sorted(self.to_arrays().items())
        return hashlib.sha256(b"".join(name.encode() + array.tobytes() for name, array in arrays)).hexdigest()[:12]

    def to_arrays(self) -> dict[str, Array]:
        """Numbers and text only: `numpy.savez` stores them without pickling."""
        networks = {name: getattr(self, name).layers for name in _NETWORKS}
        return {
            "format": np.array(FORMAT),
            "names": np.array([design.name for design in self.designs]),
            "cents": np.array([design.cents for design in self.designs]),
            "diameters_mm": np.array([design.diameter_mm for design in self.designs], float),
            "whitening_mean": self.whitening.mean,
            "whitening_matrices": self.whitening.matrices,
            "templates": self.templates.patterns.view(np.float32).astype(np.float16),
            "template_designs": self.templates.designs,
            "template_sides": self.templates.sides,
            **{f"{name}_{n}": layer for name, layers in networks.items() for n, layer in enumerate(layers)},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "CoinModel":
        if "format" not in arrays or arrays["format"] != FORMAT:
            raise ValueError(f"these arrays are not a coin model of format {FORMAT}")
        try:
            designs = map(Design, *(arrays[name].tolist() for name in ("names", "cents", "diameters_mm")))
            patterns = arrays["templates"].astype(np.float32).view(np.complex64)
            return cls(
                tuple(designs),
                Whitening(arrays["whitening_mean"], arrays["whitening_matrices"]),
                Templates(patterns, arrays["template_designs"], arrays["template_sides"]),
                *(_network(arrays, name) for name in _NETWORKS),
            )
        except KeyError as error:
            raise ValueError(f"the coin model is incomplete: {error}") from error


def _network(arrays: Mapping[str, Array], name: str) -> Network:
    depth = max(1, sum(key.startswith(f"{name}_") for key in arrays))
    return Network(tuple(arrays[f"{name}_{number}"] for number in range(depth)))
