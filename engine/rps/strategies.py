"""Every strategy by name, from a model's arrays or the shipped ones."""

import hashlib
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from engine.rps import baselines, gmm
from engine.rps.minds import Strategy
from engine.rps.mixture import Mixture
from engine.rps.reader.mind import Reader

Arrays = Mapping[str, NDArray[Any]]
StrategyName = Literal["default", "gmm", "frequency", "random"]

STRATEGIES: tuple[StrategyName, ...] = get_args(StrategyName)
SHIPPED = Path(__file__).with_name("shipped.npz")


def reader_from(arrays: Arrays) -> Strategy:
    return partial(Reader, arrays["population"])


def gmm_from(arrays: Arrays) -> Strategy:
    return partial(gmm.Completer, gmm.odds_table(Mixture.from_arrays(arrays)))


def strategy_from(name: StrategyName, arrays: Arrays) -> Strategy:
    match name:
        case "default":
            return reader_from(arrays)
        case "gmm":
            return gmm_from(arrays)
        case "frequency":
            return partial(baselines.by_frequency, arrays["move_counts"])
        case "random":
            return baselines.at_random


@cache
def shipped(name: StrategyName) -> Strategy:
    return strategy_from(name, shipped_arrays())


@cache
def shipped_arrays() -> Arrays:
    with np.load(SHIPPED) as arrays:
        return dict(arrays)


@cache
def shipped_version(name: StrategyName) -> str:
    return "random" if name == "random" else f"{name}:shipped:{hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:12]}"
