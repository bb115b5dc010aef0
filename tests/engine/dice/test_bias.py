from math import log

import numpy as np
import pytest

from engine.dice.bias import PRIOR, fair_totals, is_biased, log_evidence


def running_counts(faces):
    return np.cumsum(np.eye(6, dtype=int)[faces], axis=0).tolist()


def test_the_evidence_is_the_running_product_of_the_learners_odds():
    counts, total = [0] * 6, 0
    for seen, face in enumerate(np.random.default_rng(0).integers(0, 6, 500)):
        total += log(6 * (PRIOR + counts[face]) / (6 * PRIOR + seen))
        counts[face] += 1
    assert log_evidence(counts) == pytest.approx(total)


def test_fair_dice_checked_after_every_roll_alarm_within_alpha():
    rng = np.random.default_rng(1)
    runs = [running_counts(rng.integers(0, 6, 900))[2::3] for _ in range(300)]
    alarms = sum(any(is_biased(counts, alpha=0.1) for counts in run) for run in runs)
    assert 0 < alarms <= 30


def test_a_loaded_die_is_caught():
    faces = np.random.default_rng(2).choice(6, 1500, p=[0.15] * 5 + [0.25])
    assert is_biased(running_counts(faces)[-1])


def test_fair_totals():
    assert fair_totals(2)[[2, 7, 12]] * 36 == pytest.approx([1, 6, 1])
    assert fair_totals(3)[10] * 216 == pytest.approx(27)
