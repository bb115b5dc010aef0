"""Composed sequences of landmarks: a scripted reader hands the tracker hands and bodies, frame by frame."""

import math

import numpy as np
import pytest

from engine.hands.choices import games_by_pose
from engine.hands.drawn.skeletons import posed
from engine.hands.throws import WINDOW_S
from engine.hands.tracker import Tracker
from engine.hands.types import Body, Hand

FINGERS = {"rock": 0, "one": 1, "scissors": 2, "three": 3, "paper": 4, "other": None}
JOINTS = {shape: posed(shape, np.random.default_rng(0))[:, :2] / 90 for shape in FINGERS}
PICTURE = np.zeros((480, 640, 3), np.uint8)
PALM = 60
BEAT = 2.0

ARMS = {  # The elbow and the wrist from the shoulder, outwards and down, in shoulder widths.
    "down": ((0.1, 0.8), (0.1, 1.5)),
    "up": ((0.2, -0.7), (0.2, -1.4)),
    "bent up": ((0.7, 0.0), (0.75, -0.7)),
    "out": ((0.8, 0.05), (1.5, 0.1)),
    "out of frame": ((0.8, 0.0), (math.nan, math.nan)),
    "at the chest": ((0.1, 0.8), (-0.1, 0.2)),
    "unseen": ((math.nan, math.nan),) * 2,
}


def hand(shape, x=320, y=240, size=PALM, mm=None):
    gesture = shape if shape in ("rock", "paper", "scissors") else "none"
    return Hand(gesture, 0.9, FINGERS[shape], (x, y), size, (x, y) - JOINTS[shape] * size, distance_mm=mm)


def waving(t, x=320, **more):
    return hand("paper", x + 0.5 * more.get("size", PALM) * math.sin(2 * math.pi * 1.8 * t), **more)


def body(left, right, x=320, width=100):
    sides = np.array([[1, 1], [-1, 1]]) * width
    shoulders = (x, 200) + sides * (0.5, 0)
    elbows, wrists = np.array([ARMS[left], ARMS[right]]).transpose(1, 0, 2) * sides + shoulders
    return Body(shoulders, elbows, wrists)


class Stage:
    def __init__(self, fps=30, seed=0):
        self.tracker = Tracker(self)
        self.now, self.step, self.searches = 0.0, 1 / fps, 0
        self.rng = np.random.default_rng(seed)
        self.misread = None

    def play(self, script, seconds):
        """The time and sight of each frame; `script(t)` lists what is in view."""
        sights, end = [], self.now + seconds
        while self.now < end:
            self.things = script(self.now)
            sights.append((self.now, self.tracker.see(PICTURE, self.now)))
            self.now += self.step * self.rng.uniform(0.8, 1.2)
        return sights

    def find(self, picture, depth, *, glance, near, known):
        self.searches += 1
        return [thing for thing in self.things if isinstance(thing, Hand) and thing not in known]

    def follow(self, last, picture, depth):
        hands = (thing for thing in self.things if isinstance(thing, Hand))
        return next((thing for thing in hands if math.dist(thing.centre, last.centre) < last.size), None)

    def confirms(self, hand, picture):
        return hand.gesture != self.misread

    def bodies(self, picture):
        return [thing for thing in self.things if isinstance(thing, Body)]

    def throw(self, script):
        self.tracker.await_throw(BEAT)
        ((at, throw),) = [(at, sight.throw) for at, sight in self.play(script, BEAT + WINDOW_S + 0.3) if sight.throw]
        return at - BEAT, throw

    def choose(self, script, seconds=5):
        self.tracker.await_choice()
        return [sight.games for _, sight in self.play(script, seconds) if sight.games]


def waves(sights):
    return [sight.hand for _, sight in sights if sight.waved]


@pytest.mark.parametrize("fps", [10, 15, 30])
def test_a_wave_is_seen_once(fps):
    assert len(waves(Stage(fps).play(lambda t: [waving(t)], 4))) == 1


@pytest.mark.parametrize(
    "script",
    [
        lambda t: hand("paper", 320 + 3 * math.sin(40 * t)),
        lambda t: hand("paper", 100 + 120 * t),
        lambda t: hand("rock", 320 + 40 * math.sin(11 * t)),
        lambda t: hand("paper", 320 + 15 * math.sin(11 * t), 240 + 60 * math.sin(11 * t)),
    ],
    ids=["trembling", "walking past", "a shaken fist", "up and down"],
)
def test_other_movements_are_no_wave(script):
    assert not waves(Stage().play(lambda t: [script(t)], 4))


def test_it_stays_with_the_hand_that_waved_even_while_that_is_away():
    stage = Stage()
    other = hand("rock", 480, size=75)
    (waver,) = waves(stage.play(lambda t: [other, waving(t, 160)], 2))
    assert waver.centre[0] < 200
    assert not any(sight.hand for _, sight in stage.play(lambda t: [other], 4))
    assert all(sight.hand.gesture == "scissors" for _, sight in stage.play(lambda t: [other, hand("scissors", 190)], 1))


def test_the_players_hand_is_found_again_somewhere_else_but_not_far_behind():
    stage = Stage()
    stage.play(lambda t: [waving(t, 160, mm=900)], 2)
    assert not any(sight.hand for _, sight in stage.play(lambda t: [hand("rock", 170, mm=2000)], 2))
    assert stage.play(lambda t: [hand("paper", 450, mm=950)], 1)[-1][1].hand.gesture == "paper"


def test_a_wave_from_behind_the_nearest_visitor_starts_nothing():
    assert not waves(Stage().play(lambda t: [waving(t, 160, mm=1800), hand("rock", 480, size=40, mm=900)], 3))
    assert waves(Stage().play(lambda t: [waving(t, 160, mm=900), hand("rock", 480, size=90, mm=1800)], 3))


def test_a_followed_hand_costs_no_search():
    stage = Stage()
    stage.tracker.follow()
    stage.play(lambda t: [waving(t)], 2)
    assert stage.searches == 1


@pytest.mark.parametrize(
    ("left", "right", "games"),
    [
        ("up", "down", 1),
        ("unseen", "bent up", 1),
        ("out", "out", 2),
        ("out", "out of frame", 2),
        ("up", "up", 3),
        ("bent up", "bent up", 3),
        ("down", "down", None),
        ("out", "down", None),
        ("out", "up", None),
        ("at the chest", "at the chest", None),
        ("unseen", "unseen", None),
    ],
)
def test_a_pose_picks_the_games(left, right, games):
    assert games_by_pose(body(right, left, width=40)) == games
    assert Stage(15).choose(lambda t: [body(left, right)]) == ([games] if games else [])


def test_the_arm_still_up_from_the_wave_leaves_time_to_choose():
    assert Stage().choose(lambda t: [hand("paper"), body("up", "down" if t < 1.8 else "up")]) == [3]


@pytest.mark.parametrize(("shape", "games"), [("one", [1]), ("scissors", [2]), ("three", [3]), ("paper", [])])
def test_fingers_pick_the_games(shape, games):
    assert Stage().choose(lambda t: [hand(shape if round(t * 30) % 7 else "other")]) == games


def test_fingers_on_a_raised_arm_and_the_players_own_pose_count():
    assert Stage().choose(lambda t: [hand("three"), body("up", "down")]) == [3]
    assert Stage().choose(lambda t: [hand("paper", 60), body("up", "up", 500), body("out", "out", 230)]) == [2]


def test_fingers_counted_up_choose_the_last():
    assert Stage().choose(lambda t: [hand(("one", "scissors", "three")[min(2, int(t / 0.5))])]) == [3]


@pytest.mark.parametrize("seed", range(30))
def test_the_pumping_fist_is_never_taken_for_the_throw(seed):
    rng = np.random.default_rng(seed)
    move, fps = ("rock", "paper", "scissors")[seed % 3], rng.choice([15, 30])
    lands, hertz, height = BEAT + rng.uniform(-0.2, 0.9), rng.uniform(1.8, 3), rng.uniform(1.2, 3) * PALM

    def script(t):
        raised = height * math.sin(math.pi * hertz * min(0, t - lands)) ** 2
        shape = "rock" if t < lands - 0.05 else move
        return [hand(shape, 320 + rng.normal(0, 1), 300 - raised + rng.normal(0, 1))]

    after, throw = Stage(fps, seed).throw(script)
    assert throw.move == move
    assert throw.frames >= 3
    assert 0 < after < max(0, lands - BEAT) + 0.3


@pytest.mark.parametrize(("later", "move"), [("scissors", "scissors"), ("paper", None)])
def test_a_shape_that_a_second_look_denies_is_not_taken(later, move):
    stage = Stage()
    stage.misread = "paper"
    assert stage.throw(lambda t: [hand("paper" if t < BEAT + 0.8 else later)])[1].move == move


def test_a_fist_held_still_until_the_beat_is_heard_is_not_rock():
    assert Stage().throw(lambda t: [hand("rock" if t < BEAT + 0.35 else "scissors")])[1].move == "scissors"
    assert Stage().throw(lambda t: [hand("rock")])[1].move == "rock"


@pytest.mark.parametrize(
    "script",
    [
        lambda t: [],
        lambda t: [hand("one")],
        lambda t: [hand("paper")] if t < BEAT else [],
        lambda t: [hand("rock", 320, 240 + 60 * math.sin(14 * t))],
        lambda t: [hand(("paper", "scissors")[int(t / 0.07) % 2])],
    ],
    ids=["no hand", "pointing", "gone by the beat", "still pumping", "flickering"],
)
def test_an_unclear_throw_is_none(script):
    after, throw = Stage().throw(script)
    assert (throw.move, throw.image) == (None, None)
    assert after > WINDOW_S
