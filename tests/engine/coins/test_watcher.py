from dataclasses import replace

import numpy as np
import pytest

from engine.coins.reader import locate
from engine.coins.render import TOKENS, Tray
from engine.coins.watcher import TrayWatcher
from engine.dice.render.hand import draw_hand

TRAY = Tray(640, 480, 0.3)
FPS = 10


@pytest.fixture(scope="module")
def placed():
    return TRAY.scatter(TOKENS, np.random.default_rng(1))


def landings(*scenes):
    """Show each picture for so many seconds. Gives the number of coins and the doubt of each landing."""
    watcher, frames = TrayWatcher(), [picture for picture, seconds in scenes for _ in range(round(seconds * FPS))]
    landed = filter(None, (watcher.see(frame, number / FPS) for number, frame in enumerate(frames)))
    return [(len(locate(landing.frames[-1])), landing.doubt) for landing in landed]


def under_a_hand(lying):
    picture = TRAY.draw(lying)
    draw_hand(picture, lying[0].x, lying[0].y, 190)
    return picture


def test_each_change_lands_once_and_so_does_an_emptied_tray(placed):
    trays = [[], placed[:3], placed, [], []]
    assert landings(*((TRAY.draw(tray), 2) for tray in trays)) == [(3, None), (4, None), (0, None)]


def test_coins_that_lay_there_at_the_start_do_not_land_nor_does_a_change_of_light(placed):
    picture = TRAY.draw(placed)
    assert landings((picture, 2), (picture // 4 * 3, 2), (picture * 0, 2), (picture, 2)) == []


def test_a_coin_turned_over_lands(placed):
    turned = [replace(placed[0], side="tails" if placed[0].side == "heads" else "heads"), *placed[1:]]
    assert landings((TRAY.draw(placed), 2), (under_a_hand(placed), 0.3), (TRAY.draw(turned), 2)) == [(4, None)]


def test_a_hand_over_the_coins_does_not_empty_the_tray(placed):
    one = TRAY.draw(placed[:1])
    assert landings((TRAY.draw([]), 1), (one, 2), (under_a_hand(placed[:1]), 3), (one, 2)) == [(1, None)]
    (_, doubt), *_ = landings((one, 2), (under_a_hand(placed[:1]), 10))
    assert doubt == "something may be covering the tray"
