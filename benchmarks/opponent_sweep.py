"""The whole BIC sweep beside scikit-learn's, which takes some minutes."""

from collections.abc import Iterator

from benchmarks.figures import Figure, datasets
from benchmarks.opponent import sweep_figures
from engine.rps.mixture import MOST_COMPONENTS
from training.rps.people import people_in


def run() -> Iterator[Figure]:
    return sweep_figures([person.game for person in people_in(datasets())], range(1, MOST_COMPONENTS + 1))
