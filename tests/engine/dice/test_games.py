"""Every outcome, checked against the bets' well-known odds."""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest

from engine.dice.games import craps, sic_bo

PAIRS = list(product(range(1, 7), repeat=2))
TRIPLES = list(product(range(1, 7), repeat=3))
POINTS = (4, 5, 6, 8, 9, 10)


def test_each_sic_bo_bet_wins_its_known_share_of_the_216_outcomes():
    wins = Counter(bet for faces in TRIPLES for bet in sic_bo(faces).wins)
    expected = dict.fromkeys(["Small", "Big", "Odd", "Even"], 105) | {"Any triple": 6}
    for total, ways in zip(range(4, 11), (3, 6, 10, 15, 21, 25, 27), strict=True):
        expected |= {f"Total {total}": ways, f"Total {21 - total}": ways}
    for face in range(1, 7):
        expected |= {f"Triple {face}": 1, f"Double {face}": 16}
        expected |= {f"Single {face}": 75, f"Single {face} ×2": 15, f"Single {face} ×3": 1}
        expected |= {f"{face} and {other}": 30 for other in range(face + 1, 7)}
    assert wins == expected


def test_a_sic_bo_call_ignores_the_order_of_the_dice():
    assert all(sic_bo(order) == sic_bo(faces) for faces in TRIPLES for order in permutations(faces))


def test_sic_bo_calls():
    assert sic_bo([5, 2, 3]).words == "2, 3, 5: 10, Small"
    assert sic_bo([6, 1, 4]).wins[:3] == ("Big", "Odd", "Total 11")
    assert sic_bo([2, 2, 2]).wins == ("Any triple", "Triple 2", "Total 6", "Double 2", "Single 2 ×3")


@pytest.mark.parametrize("faces", PAIRS)
def test_a_come_out_roll(faces):
    call, total = craps(faces, None), sum(faces)
    assert ("Pass" in call.wins, "Pass" in call.loses) == (total in (7, 11), total in (2, 3, 12))
    assert ("Don't pass" in call.wins, "Don't pass" in call.pushes) == (total in (2, 3), total == 12)
    assert call.point == (total if total in POINTS else None)


@pytest.mark.parametrize("point", POINTS)
def test_only_the_point_or_a_seven_ends_a_point(point):
    for faces in PAIRS:
        call, total = craps(faces, point), sum(faces)
        assert ("Pass" in call.wins, "Don't pass" in call.wins) == (total == point, total == 7)
        assert call.point == (None if total in (point, 7) else point)


def chance_of_winning(bet, point):
    calls = [craps(faces, point) for faces in PAIRS]
    wins, losses = sum(bet in call.wins for call in calls), sum(bet in call.loses for call in calls)
    return Fraction(wins, wins + losses)


def test_the_pass_line_wins_244_times_in_495():
    come_outs = [craps(faces, None) for faces in PAIRS]
    chances = [chance_of_winning("Pass", call.point) if call.point else "Pass" in call.wins for call in come_outs]
    assert sum(chances) / 36 == Fraction(244, 495)


@pytest.mark.parametrize(("way", "one_in"), [(4, 9), (6, 11), (8, 11), (10, 9)])
def test_the_hard_ways_win_at_their_true_odds(way, one_in):
    assert {chance_of_winning(f"Hard {way}", point) for point in (None, *POINTS)} == {Fraction(1, one_in)}
