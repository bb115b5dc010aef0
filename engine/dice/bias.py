"""An anytime-valid test for biased dice (Lindon and Malek, "Anytime-Valid Inference for Multinomial Count Data").

The evidence is how much better a learner predicts the faces than a fair die does. For fair dice the chance that it
ever reaches 1/α is at most α, however often one looks.
"""

from collections.abc import Sequence
from math import lgamma, log

import numpy as np
from numpy.typing import NDArray

PRIOR = 50
"""The learner starts as if it had seen each face this often."""

ALPHA = 0.05 / 50
"""For one dice set: a budget of 5% shared among fifty sets."""


def log_evidence(counts: Sequence[int]) -> float:
    """From the six faces' counts. It is the sum of log 6(a + c)/(6a + n) over the faces, whatever their order."""
    seen = sum(counts)
    learnt = sum(lgamma(PRIOR + count) - lgamma(PRIOR) for count in counts)
    return seen * log(6) + learnt - lgamma(6 * PRIOR + seen) + lgamma(6 * PRIOR)


def is_biased(counts: Sequence[int], alpha: float = ALPHA) -> bool:
    return log_evidence(counts) >= -log(alpha)


def fair_totals(dice: int) -> NDArray[np.float64]:
    """The chance of each total of fair dice, indexed by the total."""
    chances = np.ones(1)
    for _ in range(dice):
        chances = np.convolve(chances, [0, *[1 / 6] * 6])
    return chances
