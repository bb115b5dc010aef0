import math

import cv2
import numpy as np
import pytest

from engine.hands import classifiers, weights
from engine.hands.cutouts import BACKDROP, cutout
from engine.hands.depth import DepthReader
from engine.hands.reader import HandReader
from engine.hands.tracker import Tracker
from tests.support.hands import depth_frame, fetched_weights, photograph

MOVES = ("rock", "paper", "scissors")
NIGHT = np.full((480, 640, 3), 4, np.uint8)


@pytest.fixture(scope="module")
def reader():
    return HandReader(fetched_weights())


@pytest.fixture
def by_depth():
    return DepthReader(classifiers.shipped())


def test_missing_or_damaged_weights_say_what_to_do(tmp_path):
    with pytest.raises(weights.WeightsError, match=r"are not in .* tablewatch models fetch"):
        HandReader(tmp_path)
    (tmp_path / weights.PALMS).write_bytes(b"half a file")
    with pytest.raises(weights.WeightsError, match="damaged"):
        HandReader(tmp_path)


@pytest.mark.parametrize(
    ("shape", "gesture", "fingers"),
    [("rock", "rock", 0), ("one", "none", 1), ("scissors", "scissors", 2), ("three", "none", 3), ("paper", "paper", 4)],
)
def test_photographs_are_read_turned_mirrored_and_large(reader, datasets, shape, gesture, fingers):
    picture = photograph(datasets, shape)
    for seen in (picture, cv2.resize(cv2.transpose(picture), None, fx=3, fy=3)):
        hand = reader.read(seen)
        assert (hand.gesture, hand.fingers) == (gesture, fingers)
        assert np.allclose(np.divide(hand.centre, seen.shape[1::-1]), 0.5, atol=0.15)


@pytest.mark.parametrize(("move", "shift"), [("rock", (-230, 150)), ("paper", (0, -150)), ("scissors", (230, 0))])
def test_a_small_hand_is_found_anywhere_in_a_still(reader, datasets, move, shift):
    assert reader.read(photograph(datasets, move, shift, side=80)).gesture == move


@pytest.mark.parametrize(
    ("file", "imagined"),
    [("coins/cosminpm-bottle-caps/caps-cap-116.jpg", "paper"), ("hands/priyam/rock-013.jpg", "scissors")],
)
def test_a_shape_imagined_at_one_look_is_not_read(reader, datasets, file, imagined):
    hand = reader.read(cv2.imread(str(datasets / file)))
    assert hand is None or hand.gesture != imagined


@pytest.mark.parametrize("number", ["049", "112", "114"])
def test_a_thumbs_up_is_not_rock(reader, datasets, number):
    assert reader.read(cv2.imread(str(datasets / f"hands/regal/none-thumbup-{number}.jpg"))).gesture == "none"


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (240, 320)])
def test_noise_of_any_size_is_no_move(reader, size):
    rng = np.random.default_rng(0)
    stills = [(rng.integers(0, 256, (*size, 3), np.uint8), None)]
    stills += [(None, rng.integers(0, np.iinfo(kind).max, size, kind)) for kind in (np.uint8, np.uint16)]
    stills += [(None, np.full(size, level, np.uint16)) for level in (0, 900, 65535)]
    assert not any(reader.read(*still) for still in stills)


def test_a_real_hand_waves_and_throws(reader, datasets):
    tracker = Tracker(reader)
    frames = (photograph(datasets, "paper", (round(60 * math.sin(n * 0.8)), 0)) for n in range(20))
    assert any(tracker.see(frame, n / 15).waved for n, frame in enumerate(frames))
    for beat, move in enumerate(MOVES, 2):
        tracker.await_throw(beat)
        sights = (tracker.see(photograph(datasets, move), beat + n / 15) for n in range(10))
        throw = next(sight.throw for sight in sights if sight.throw)
        assert (throw.move, throw.image.shape) == (move, (256, 256, 3))


@pytest.mark.parametrize("shape", MOVES)
def test_what_is_behind_the_hand_is_not_in_the_audit_image(reader, datasets, shape):
    picture = photograph(datasets, shape)
    hand = reader.read(picture)
    skin = cv2.blur(picture[..., 2].astype(np.int16) - picture[..., 1], (3, 3)) > 0
    picture[~skin] = 0, 255, 0
    image = cutout(hand, picture)
    kept = image[(image != BACKDROP).any(axis=2)]
    assert len(kept) > 8000
    assert (kept[:, 1] > 200).mean() < 0.04


@pytest.mark.parametrize(("shape", "gesture"), [*zip(MOVES, MOVES, strict=True), ("one", "none"), ("three", "none")])
def test_depth_is_read_in_millimetres_or_eight_bits(by_depth, shape, gesture):
    depth = depth_frame((shape, 300, 240, 900))
    hand = by_depth.find(depth)[0]
    assert hand.gesture == gesture
    assert abs(hand.distance_mm - 900) < 70
    assert math.dist(hand.centre, (300, 240)) < hand.size
    for mm_a_level in (3, 16):
        assert by_depth.find(np.clip((depth - 700) // mm_a_level, 1, 255).astype(np.uint8))[0].gesture == gesture


def test_a_visitor_with_no_hand_out_is_no_hand(by_depth):
    assert not any(by_depth.find(depth_frame(("nothing", 250, 240, mm))) for mm in (400, 900, 1500))


def test_in_the_dark_the_nearest_visitor_waves_and_throws_by_depth(reader):
    tracker = Tracker(reader)
    behind = "rock", 470, 240, 1500
    frames = (depth_frame(("paper", 150 + 35 * math.sin(n * 0.8), 240, 850), behind) for n in range(20))
    assert any(tracker.see(NIGHT, n / 15, depth).waved for n, depth in enumerate(frames))
    tracker.await_throw(2)
    depth = depth_frame(("scissors", 150, 240, 850), behind)
    sight = next(sight for n in range(10) if (sight := tracker.see(NIGHT, 2 + n / 15, depth)).throw)
    assert sight.throw.move == "scissors"
    assert 0.1 < (sight.throw.image != BACKDROP).any(axis=2).mean() < 0.5
    assert all(0 <= x <= 1 and 0 <= y <= 1 for line in sight.hand.lines(640, 480) for x, y in line)


def test_depth_picks_the_nearer_of_two_real_hands_even_if_it_looks_smaller(reader, datasets):
    small, large = photograph(datasets, "scissors", (-160, 0), 220), photograph(datasets, "paper", (160, 0), 300)
    picture = np.hstack([small[:, :320], large[:, 320:]])
    for left, right, gesture in ((800, 1600, "scissors"), (1600, 800, "paper")):
        depth = np.tile(np.repeat(np.array([left, right], np.uint16), 320), (480, 1))
        tracker = Tracker(reader)
        tracker.follow()
        assert reader.read(picture, depth).gesture == tracker.see(picture, 0, depth).hand.gesture == gesture
