import csv
from itertools import chain

import cv2
import numpy as np
import pytest

from benchmarks.shifts import clip_rolls, shift
from engine.dice.acting import props
from engine.dice.acting.dealer import DOWN, Dealer
from engine.dice.acting.stage import Stage
from engine.dice.reader import DEFAULT_METHOD, read
from engine.dice.render import presets
from engine.dice.render.pose import Pose
from engine.dice.watcher import DiceWatcher
from engine.dice.watching import triggers

FPS = 15
PLACES = ((90, 70), (220, 90), (150, 160))
OTHER_PLACES = ((70, 150), (160, 60), (240, 150))


def small_rig():
    return presets.controlled(width=320, height=240, die_size=26)


class Table:
    """A dealer in front of a watcher."""

    def __init__(self, rig=None, *, count=3, lying=(), **settings):
        rig = rig or small_rig()
        self.dealer, self.stage = Dealer(rig, 0, count=count or 3, fps=FPS), Stage(rig)
        self.watcher = DiceWatcher(count=count, method=DEFAULT_METHOD, **settings)
        self.dealer.dice = self.poses(lying)
        self.count, self.at = count, 0.0

    def poses(self, faces, places=PLACES):
        return [Pose.resting(f, *self.dealer.on_table(p), p[0]) for f, p in zip(faces, places, strict=False)]

    def picture(self):
        return self.stage.draw(self.dealer.frame())

    def show(self, pictures):
        landings = []
        for picture in pictures:
            self.at += 1 / FPS
            landings.append(self.watcher.see(picture, self.at))
        return list(filter(None, landings))

    def play(self, *moves):
        return self.show(map(self.stage.draw, chain(*moves)))

    def wait(self, seconds=0.5):
        yield from self.dealer.wait(seconds)

    def throw(self, faces, places=PLACES, start=(-20, 120)):
        return self.dealer.tumble([self.dealer.on_table(start)] * len(faces), self.poses(faces, places), 0.8)

    def rounds(self, *moves):
        return [(read(each.frames, count=self.count).faces, each.doubt) for each in self.play(*moves)]


@pytest.mark.parametrize("count", [3, None])
def test_a_throw_is_one_round_with_its_frames_and_replay(count):
    table = Table(count=count)
    assert table.play(table.wait(), table.throw([2, 6, 3])) == []
    (landing,) = table.play(table.wait(0.3))
    assert (read(landing.frames).faces, landing.doubt) == ([2, 3, 6], None)
    assert [frame.shape for frame in landing.frames] == [(240, 320, 3)] * 3
    assert [frame.shape for frame in landing.replay] == [(180, 240, 3)] * 12
    assert table.play(table.wait(3), table.dealer.collect(), table.wait(2)) == []


def test_the_same_score_twice_is_two_rounds_even_in_the_same_places():
    table = Table()
    once = lambda: chain(table.wait(), table.throw([1, 4, 5]), table.wait(), table.dealer.collect())  # noqa: E731
    assert table.rounds(once(), once()) == [([1, 4, 5], None)] * 2


def test_the_same_score_is_a_new_round_with_no_empty_table_between():
    table = Table(lying=[1, 4, 5])
    assert table.rounds(table.wait(), table.throw([1, 4, 5], OTHER_PLACES), table.wait()) == [([1, 4, 5], None)]


def test_a_longer_settle_time_is_waited_for():
    table = Table(settle=1.5)
    assert table.play(table.wait(), table.throw([2, 6, 3]), table.wait(1.2)) == []
    assert len(table.play(table.wait())) == 1


@pytest.mark.parametrize("trigger", triggers.BY_NAME)
def test_hands_shadows_lids_and_flicker_over_lying_dice_make_no_round(trigger):
    table = Table(lying=[2, 3, 4], trigger=trigger)
    dealer = table.dealer
    for prop in (dealer.hand(DOWN), props.shadow(90), props.disc(110, (60, 135, 175))):
        over = dealer.enter(prop, (150, 110), DOWN), table.wait(1.4), dealer.leave(prop, DOWN), table.wait(1.4)
        assert table.play(table.wait(0.3), *over) == []
    assert table.play([dealer.frame(light) for light in (0.6, 1.1, 0.7, *[0.05] * 25, *[1] * 25)]) == []


def test_a_roll_lying_under_a_hand_at_the_start_makes_no_round():
    table = Table(lying=[2, 3, 4])
    table.dealer.dice = table.poses([2, 3, 4], [(130, 120), (165, 120), (150, 155)])
    hand = table.dealer.hand()
    table.dealer.props[hand] = 150, 130
    assert table.play(table.wait(), table.dealer.leave(hand), table.wait(4)) == []


def test_a_camera_that_wakes_up_dark_makes_no_round():
    table = Table(lying=[2, 3, 4])
    assert table.play([table.dealer.frame(light) for light in (*[0] * 8, 0.1, 0.3, 0.6)], table.wait(2)) == []


def test_dice_held_still_on_a_palm_make_no_round():
    table = Table()
    dealer, hand = table.dealer, table.dealer.hand()
    table.play(table.wait())
    dealer.held = table.poses([2, 3, 4], [(135, 365), (165, 365), (150, 395)])
    assert table.play(dealer.enter(hand, (150, 130)), table.wait(2), dealer.leave(hand), table.wait(4)) == []


def test_dice_pushed_together_make_no_round():
    table = Table(lying=[2, 3, 4])
    dealer, hand = table.dealer, table.dealer.hand()
    moves = [table.wait(), dealer.enter(hand, PLACES[0])]
    for index, place in enumerate(PLACES):
        moves += [dealer.move(hand, place, 0.2), dealer.move(hand, (110 + 45 * index, 115), 0.3, [index])]
    assert table.play(*moves, dealer.leave(hand), table.wait(4)) == []


@pytest.mark.parametrize("trigger", ["throw", "craps"])
@pytest.mark.parametrize("lies_for", [0.4, 2])
def test_a_throw_that_is_a_die_short_goes_to_review_even_if_soon_collected(trigger, lies_for):
    table = Table(count=2, trigger=trigger)
    moves = table.wait(), table.throw([5], PLACES[1:]), table.wait(lies_for), table.dealer.collect(), table.wait(2)
    (landing,) = table.play(*moves)
    reading = read(landing.frames, count=2)
    assert (reading.faces, reading.sure) == ([5], False)


def test_a_late_die_joins_the_same_round():
    table = Table()
    assert table.play(table.wait(), table.throw([1, 2]), table.wait(0.3)) == []
    lying = tuple(table.dealer.dice)
    late = [type(moment)((*lying, *moment.dice)) for moment in table.throw([6], PLACES[2:], (340, 200))]
    assert table.rounds(late, late[-1:] * 60) == [([1, 2, 6], None)]


def test_one_die_thrown_again_is_doubted():
    table = Table(lying=[2, 3, 4])
    table.play(table.wait())
    lying = tuple(table.dealer.dice[:2])
    again = [type(moment)((*lying, *moment.dice)) for moment in table.throw([6], [(210, 170)], (-20, 200))]
    assert table.rounds(again, again[-1:] * 10) == [([2, 3, 6], triggers.SOME_MOVED)]


def test_movement_outside_the_region_delays_nothing_and_dice_there_are_ignored():
    table = Table(count=None, region=[(0, 0), (0.6, 0), (0.6, 1), (0, 1)])
    rng = np.random.default_rng(0)

    def busy(moments):
        for picture in map(table.stage.draw, moments):
            yield cv2.circle(picture.copy(), (300, int(rng.integers(240))), 15, (255, 255, 255), cv2.FILLED)

    assert len(table.show(busy(chain(table.wait(), table.throw([2, 5], [(60, 60), (120, 150)]), table.wait(0.3))))) == 1
    assert table.show(busy(chain(table.throw([3], [(240, 100)]), table.wait(2)))) == []


def test_photographs_shown_one_after_another_are_a_round_each():
    table, pictures = Table(), []
    for faces, places in (([], ()), ([1, 2, 3], PLACES), ([1, 2, 3], OTHER_PLACES), ([4, 5, 6], PLACES)):
        pictures += [table.dealer.rig.draw(table.poses(faces, places))] * 8
    assert [read(landing.frames).faces for landing in table.show(pictures)] == [[1, 2, 3], [1, 2, 3], [4, 5, 6]]


def test_a_change_of_picture_size_starts_afresh():
    table = Table(lying=[2, 3, 4])
    assert table.show([table.picture()] * 8 + [cv2.resize(table.picture(), (480, 360))] * 8) == []


def test_the_key_lands_what_is_next_at_rest_and_nothing_else_does():
    table = Table(trigger="key")
    assert table.play(table.wait(), table.throw([2, 6, 3]), table.wait(2)) == []
    table.watcher.press()
    assert table.rounds(table.wait(2)) == [([2, 3, 6], None)]
    flight = table.throw([1, 1, 4], OTHER_PLACES)
    table.play([next(flight), next(flight)])
    table.watcher.press()
    assert table.rounds(flight, table.wait(2)) == [([1, 1, 4], None)]


def test_dice_slid_at_craps_are_doubted():
    table = Table(count=2, trigger="craps")
    dice = table.poses([3, 4], [(200, 70), (230, 160)])
    table.play(table.wait())
    slide = [type(table.dealer.frame())(tuple(d.moved(-10 * left**2) for d in dice)) for left in np.linspace(1, 0, 15)]
    assert table.rounds(slide, slide[-1:] * 8) == [([3, 4], triggers.SLID)]


def test_a_throw_that_repeats_the_faces_and_their_pattern_is_no_jolt():
    table = Table(count=2, trigger="craps", lying=[2, 6])
    shifted = [(x + 20, y + 70) for x, y in PLACES]
    assert table.rounds(table.wait(), table.throw([2, 6], shifted), table.wait(1)) == [([2, 6], None)]


def test_a_throw_at_craps_that_ends_behind_an_arm_is_doubted():
    table = Table(count=2, trigger="craps")
    dealer, hand = table.dealer, table.dealer.hand()
    throw = table.throw([3, 4], [(225, 110), (245, 140)])
    moves = table.wait(), dealer.enter(hand, (235, 120)), throw, dealer.leave(hand), table.wait()
    assert table.rounds(*moves) == [([3, 4], triggers.NOT_THROWN)]


def test_a_knocked_camera_makes_no_round_and_is_trouble_until_it_is_put_back():
    table = Table(presets.craps(width=400, height=300), count=2, lying=[3, 4])
    home = table.picture()
    knocked = cv2.warpAffine(home, np.float32([[1, 0, 30], [0, 1, -14]]), (400, 300), borderMode=cv2.BORDER_REFLECT)
    assert (table.show([home] * 15 + [knocked] * 60), table.watcher.trouble) == ([], "moved")
    assert (table.show([home] * 20), table.watcher.trouble) == ([], None)


@pytest.mark.parametrize(("trigger", "trouble"), [("throw", "covered"), ("lid", None), ("shaker", None)])
@pytest.mark.parametrize("cover", [(3, 3, 3), (130, 160, 215)])
def test_a_covered_camera_is_trouble_but_a_lid_is_not(trigger, trouble, cover):
    table = Table(lying=[2, 3, 4], trigger=trigger)
    covered = np.full((240, 320, 3), cover, np.uint8)
    assert (table.show([table.picture()] * 15 + [covered] * 50), table.watcher.trouble) == ([], trouble)
    assert (table.play(table.wait(2)), table.watcher.trouble) == ([], None)


def test_an_unknown_trigger_is_refused():
    with pytest.raises(ValueError, match="throw, craps, shaker, lid, key"):
        DiceWatcher(count=3, method=DEFAULT_METHOD, trigger="clap")


@pytest.mark.parametrize("trigger", ["throw", "craps", "shaker", "lid"])
def test_a_short_shift_on_a_poor_webcam_has_no_false_round_and_none_missed(trigger):
    tally = shift(trigger, small_rig(), 1, 4, poor=True)
    assert (tally.rolls, tally.missed, tally.false, tally.doubted, tally.wrong, tally.trouble) == (
        4,
        [],
        [],
        [],
        [],
        [],
    )


def test_each_real_clip_is_exactly_its_one_roll(datasets):
    folder = datasets / "dice" / "clips"
    rows = list(csv.DictReader((folder / "clips.csv").read_text().splitlines()))
    found = {row["file"]: clip_rolls(str(folder / row["file"])) for row in rows}
    assert found == {row["file"]: [[int(face) for face in row["rolls"].split()]] for row in rows}
