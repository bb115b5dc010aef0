from dataclasses import astuple

import cv2
import numpy as np
import pytest

from engine import pictures
from engine.coins import likeness, reader, render
from engine.coins.types import US_COINS, Coin, Outline
from training.coins import collages

DIAMETERS = {design.name: design.diameter_mm for design in US_COINS}
HANDFUL = ["dime", "nickel", "penny", "penny", "quarter", "quarter"]


def lay(names=HANDFUL, *, zoom=2.0, size=(640, 480), surface="plain", tilt=0, seed=0):
    rng = np.random.default_rng(seed)
    spots = collages.tilted(render.free_spots([zoom * DIAMETERS[name] for name in names], *size, rng), tilt, size[1])
    picture = collages.surface(surface, *size, rng)
    for name, spot in zip(names, spots, strict=True):
        likeness.lay(picture, name, "heads" if rng.random() < 0.5 else "tails", spot, rng.uniform(0, 7))
    return picture


def cloth(*coins):
    picture = render.Tray(640, 480).draw([])
    for name, x, y in coins:
        likeness.lay(picture, name, "heads", Outline(x, y, 2.2 * DIAMETERS[name]), x)
    return picture


@pytest.mark.parametrize("side", ["heads", "tails"])
@pytest.mark.parametrize("design", US_COINS, ids=DIAMETERS)
def test_a_close_up_is_named_with_its_side_at_any_rotation(design, side):
    picture = np.full((200, 200, 3), 60, np.uint8)
    likeness.lay(picture, design.name, side, Outline(100, 100, 92), design.diameter_mm)
    (coin,) = reader.read([picture]).coins
    assert (coin.name, coin.side, coin.cents, coin.sure) == (design.name, side, design.cents, True)


@pytest.mark.parametrize("surface", ["checks", "stripes", "grid", "gravel", "print", "weave"])
def test_coins_are_counted_on_a_patterned_surface(surface):
    assert reader.read([lay(surface=surface)]).cents == 67


@pytest.mark.parametrize(
    "how", [{"tilt": 35}, {"zoom": 0.8, "size": (1920, 1080)}, {"zoom": 12, "size": (4000, 3000)}], ids=str
)
def test_no_tilt_or_size_need_be_given(how):
    reading = reader.read([lay(**how)])
    assert (reading.names, reading.sure) == (HANDFUL, True)
    assert reading.mm_per_pixel == pytest.approx(0.5 / how.get("zoom", 2), rel=0.03)


def test_a_mirrored_picture_reads_alike():
    reading = reader.read([cv2.flip(lay(), 1)])
    assert (reading.names, reading.sure) == (HANDFUL, True)


def test_a_tray_of_sixty():
    picture, names = likeness.tray(np.random.default_rng(1), 60, 1280, 960)
    reading = reader.read([picture])
    assert (reading.names, reading.sure) == (sorted(names), True)


def test_touching_coins_are_sure():
    reading = reader.read([cloth(("quarter", 200, 200), ("penny", 295.3, 200), ("dime", 200, 292.8))])
    assert (reading.cents, reading.sure) == (36, True)


@pytest.mark.parametrize("apart", [30, 50, 75])
def test_overlapping_coins_are_not(apart):
    reading = reader.read([cloth(("nickel", 200 + apart, 200), ("quarter", 200, 200), ("penny", 480, 300))])
    assert "overlap" in reading.reason


def test_a_coin_half_out_of_the_picture_is_not_sure():
    assert "out of the picture" in reader.read([cloth(("quarter", 200, 200), ("nickel", 625, 300))]).reason


def test_coins_too_small_to_read_are_not_taken_for_an_empty_tray():
    picture = cv2.GaussianBlur(lay(zoom=0.42, size=(1024, 768)), (0, 0), 1.2)
    assert "too small" in reader.read([picture]).reason


def test_a_small_coin_on_a_large_one_is_not_sure():
    assert not reader.read([cloth(("quarter", 200, 200), ("dime", 208, 200), ("penny", 480, 300))]).sure


@pytest.mark.parametrize("surface", ["plain", "checks", "stripes", "grid", "weave"])
def test_a_bare_pattern_holds_no_coins(surface):
    assert reader.read([collages.surface(surface, 640, 480, np.random.default_rng(0))]).coins == ()


def test_an_empty_tray_is_sure():
    reading = reader.read([cloth()])
    assert (reading.coins, reading.cents, reading.sure) == ((), 0, True)


def test_washers_and_unknown_tokens_are_never_sure_money():
    tray = render.Tray(640, 480, 0.5 / 2.2, cloth(("quarter", 80, 80), ("dime", 200, 80), ("penny", 320, 80)))
    strangers = [render.Placed(token, 70 + 125 * n, 330) for n, token in enumerate([render.WASHER, *render.TOKENS])]
    coins = reader.read([tray.draw(strangers)]).coins
    assert len(coins) == 8
    assert sum(coin.cents for coin in coins if coin.sure) == 36


def test_a_coin_of_the_wrong_size_for_its_design_is_not_sure():
    picture = cloth(("quarter", 80, 80), ("dime", 200, 80), ("penny", 320, 80), ("nickel", 440, 80))
    likeness.lay(picture, "dime", "heads", Outline(300, 300, 56), 0)
    assert "not the size" in reader.read([picture]).reason


def test_frames_that_disagree_are_not_sure():
    one, two = cloth(("dime", 200, 200)), cloth(("dime", 200, 200), ("penny", 400, 200))
    assert (reader.read([two, two]).sure, reader.read([one, two]).sure) == (True, False)


def test_a_region_leaves_out_the_rest():
    picture = cloth(("dime", 150, 200), ("penny", 500, 200))
    assert reader.read([picture], region=[(0, 0), (0.5, 0), (0.5, 1), (0, 1)]).names == ["dime"]


def test_a_coin_survives_its_json():
    (coin,) = reader.read([cloth(("dime", 200, 200))]).coins
    assert astuple(Coin.from_json(coin.as_json()).outline) == pytest.approx(astuple(coin.outline), abs=0.06)


@pytest.mark.parametrize("method", reader.METHODS)
@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (17, 19), (120, 90)])
def test_noise_of_any_shape_is_never_sure_money(shape, method):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert not any(coin.sure and coin.cents for coin in reader.read([noise], method=method).coins)


@pytest.mark.parametrize("options", [{"method": "hough"}, {"mm_per_pixel": 0}, {"mm_per_pixel": float("nan")}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=r"method|scale"):
        reader.read([cloth()], **options)


def test_the_shipped_model_reads_a_photograph_of_each_rig(datasets):
    """It was fitted on these, so this shows only that the model and the code belong together."""
    rows = [line.split(",") for line in (datasets / "coins" / "labels.csv").read_text().splitlines()[1:]]
    for file, names, *_ in {row[0].split("/")[0]: row for row in rows[::-1] if row[3] == "scene"}.values():
        reading = reader.read([pictures.decode((datasets / "coins" / file).read_bytes())])
        assert reading.cents == sum(design.cents * names.split().count(design.name) for design in US_COINS), file
