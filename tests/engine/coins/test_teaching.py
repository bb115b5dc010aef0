import io

import numpy as np
import pytest

from engine.coins import likeness, reader
from engine.coins.model import CoinModel
from engine.coins.render import DESIGNS, TOKENS, Placed, Tray
from engine.coins.teaching import Example, crop, teach
from engine.coins.types import Design

TRAY = Tray(640, 480, 0.3)


def examples_of(token):
    placed = [Placed(token, 80 + 150 * (n % 4), 120 + 200 * (n // 4), n, ("heads", "tails")[n // 4]) for n in range(8)]
    picture = TRAY.draw(placed)
    return [Example(each.name, crop(picture, TRAY.outline(each)), each.side) for each in placed]


@pytest.fixture(scope="module")
def taught():
    return teach(CoinModel.shipped(), DESIGNS[:3], [each for token in TOKENS[:3] for each in examples_of(token)])


def test_taught_tokens_are_counted_and_an_untaught_one_is_not(taught):
    model, score = taught
    assert (score.right, score.right_before, score.sure_and_wrong) == (24, 0, 0)
    rng = np.random.default_rng(0)
    coins = reader.read([TRAY.draw(TRAY.scatter(TOKENS, rng), rng)], model=model).coins
    assert sorted(coin.name for coin in coins if coin.sure and coin.cents) == ["comet", "crown", "spark"]


def test_us_coins_are_not_forgotten(taught):
    picture, names = likeness.tray(np.random.default_rng(0))
    assert reader.read([picture], model=taught[0]).names == sorted(names)


def test_a_model_is_stored_as_plain_arrays(taught):
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **taught[0].to_arrays())
    stored = CoinModel.from_arrays(np.load(io.BytesIO(file.getvalue())))
    assert reader.version(model=stored) == reader.version(model=taught[0]) != reader.version()


def test_a_plain_coin_under_a_wrong_name_is_set_aside():
    picture = likeness.upright_tail("dime", np.random.default_rng(0))
    _, score = teach(CoinModel.shipped(), [], [Example("quarter", crop(picture, reader.locate(picture)[0]))])
    assert score.set_aside == (0,)


@pytest.mark.parametrize(
    ("design", "count", "message"),
    [(Design("dime", 11, 18), 8, "taken"), (DESIGNS[0], 2, "at least 3"), (Design("spark", 5, 0), 8, "diameter")],
)
def test_what_cannot_be_learnt_is_refused(design, count, message):
    with pytest.raises(ValueError, match=message):
        teach(CoinModel.shipped(), [design], examples_of(TOKENS[0])[:count])
