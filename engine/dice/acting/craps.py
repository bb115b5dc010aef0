"""A throw at craps, and all the handling that follows it."""

from math import pi

import numpy as np

from engine.dice.acting import props
from engine.dice.acting.dealer import DOWN, UP, Dealer, Frames
from engine.dice.acting.props import Prop
from engine.dice.render.pose import Pose
from engine.types import Point

CHIPS = ((40, 40, 170), (60, 130, 50), (35, 35, 35))


def craps(dealer: Dealer, pause: float) -> Frames:
    rng = dealer.rng
    if dealer.chance(0.2):
        yield from _offer_five(dealer)
    if dealer.chance(0.3):
        yield from _place(dealer)
        yield from _push_to_shooter(dealer)
    yield from dealer.wait(rng.uniform(0.2, 0.8))

    starts = [dealer.on_table((-dealer.die_size, dealer.height * rng.uniform(0.3, 0.7))) for _ in range(dealer.count)]
    wall = dealer.on_table((dealer.width - dealer.die_size / 2, dealer.height / 2))[0] if dealer.chance(0.7) else None
    flight = dealer.ending(dealer.tumble(starts, dealer.roll(), rng.uniform(0.7, 1.2), wall=wall))
    if dealer.chance(0.25):
        yield from _while_betting(dealer, flight, pause)
    else:
        yield from flight
        yield from dealer.wait(pause)

    if dealer.chance(0.25):
        yield from dealer.distract()
    if dealer.chance(0.3):
        yield from _set_chip(dealer)
    yield from _drag_together(dealer)
    if dealer.chance(0.4):
        yield from _turn_over(dealer)
    yield from _push_to_shooter(dealer) if dealer.chance(0.7) else dealer.collect()


def _stick(dealer: Dealer) -> Prop:
    return props.stick(dealer.die_size, UP, 1.2 * dealer.height)


def _pair(dealer: Dealer, place: Point, count: int) -> list[Pose]:
    x, y = dealer.on_table(place)
    faces = dealer.rng.integers(1, 7, count).tolist()
    return [
        Pose.resting(face, x + 0.55 - index % 2 * 1.15, y - index // 2 * 1.15, dealer.rng.uniform(-0.08, 0.08))
        for index, face in enumerate(faces)
    ]


def _while_betting(dealer: Dealer, flight: Frames, pause: float) -> Frames:
    """A player's fingers fidget at the rail all through the throw."""
    hand, across = dealer.hand(DOWN), dealer.width * dealer.rng.uniform(0.2, 0.8)
    yield from dealer.enter(hand, (across, -3.7 * dealer.die_size), DOWN)
    for index, frame in enumerate([*flight, *dealer.wait(pause)]):
        dealer.props[hand] = across + 30 * np.sin(index / 3), -3.7 * dealer.die_size
        yield type(frame)(frame.dice, tuple(dealer.props.items()), outcome=frame.outcome)
    yield from dealer.leave(hand, DOWN)


def _set_chip(dealer: Dealer) -> Frames:
    chip = props.disc(0.9 * dealer.die_size, CHIPS[dealer.rng.integers(len(CHIPS))])
    hand, place = dealer.hand(DOWN), (dealer.width * dealer.rng.uniform(0.1, 0.9), 0.02 * dealer.height)
    yield from dealer.enter(hand, place, DOWN)
    dealer.props = {chip: place} | {prop: at for prop, at in dealer.props.items() if prop is not chip}
    yield from dealer.leave(hand, DOWN)
    yield from dealer.wait(0.3)


def _drag_together(dealer: Dealer) -> Frames:
    """The stick brings each die back to the middle, and may rest there against them."""
    stick, rng = _stick(dealer), dealer.rng
    x, y = dealer.width * rng.uniform(0.35, 0.65), dealer.height * rng.uniform(0.55, 0.75)
    yield from dealer.enter(stick, dealer.pixel(dealer.dice[0]))
    for index, die in enumerate(dealer.dice):
        yield from dealer.move(stick, dealer.pixel(die), 0.25)
        yield from dealer.move(stick, (x + 1.5 * index * dealer.die_size, y), rng.uniform(0.3, 0.6), [index])
        yield from dealer.wait(rng.uniform(0, 0.4))
    yield from dealer.move(stick, (dealer.props[stick][0] + 2.2 * dealer.die_size, y - dealer.die_size / 2), 0.15)
    yield from dealer.leave(stick)
    yield from dealer.wait(rng.uniform(0.3, 0.8))


def _turn_over(dealer: Dealer) -> Frames:
    hand, index = dealer.hand(), int(dealer.rng.integers(len(dealer.dice)))
    die = dealer.dice[index]
    x, y = dealer.pixel(die)
    # With the fingertips, so that the die stays partly in sight.
    yield from dealer.enter(hand, (x, y + 4.2 * dealer.die_size))
    for step in dealer.steps(0.25):
        dealer.dice[index] = die.rolled(float(np.arctan2(*_edge(die)[::-1])), step * pi / 2)
        yield dealer.frame()
    yield from dealer.leave(hand)
    yield from dealer.wait(0.5)


def _edge(die: Pose) -> Point:
    """The direction of one of a resting die's level edges."""
    x, y, _ = die.rotation[:, np.abs(die.rotation[2]).argmin()]
    return x, y


def _place(dealer: Dealer) -> Frames:
    hand, place = dealer.hand(), dealer.anywhere()
    yield from dealer.enter(hand, place)
    dealer.dice = _pair(dealer, place, dealer.count)
    yield from dealer.wait(dealer.rng.uniform(0, 0.4))
    yield from dealer.leave(hand)
    yield from dealer.wait(dealer.rng.uniform(0.4, 0.9))


def _push_to_shooter(dealer: Dealer) -> Frames:
    stick, every = _stick(dealer), range(len(dealer.dice))
    x, y = np.mean([dealer.pixel(die) for die in dealer.dice], axis=0)
    yield from dealer.enter(stick, (x, y))
    yield from dealer.move(stick, (-3 * dealer.die_size, y), dealer.rng.uniform(0.5, 0.9), every)
    yield from dealer.leave(stick, seconds=0.1, taking=every)


def _offer_five(dealer: Dealer) -> Frames:
    """The stick pushes five dice out; the shooter takes two, and the stick takes back the rest."""
    stick, hand = _stick(dealer), dealer.hand(DOWN)
    place = dealer.width * dealer.rng.uniform(0.2, 0.6), dealer.height * dealer.rng.uniform(0.3, 0.5)
    dealer.props[stick] = dealer.offstage(place)
    dealer.dice = _pair(dealer, dealer.props[stick], 5)
    yield from dealer.move(stick, place, 0.7, range(5))
    yield from dealer.move(stick, (place[0] + 3 * dealer.die_size, place[1]), 0.2)
    yield from dealer.wait(dealer.rng.uniform(0.4, 1))
    yield from dealer.enter(hand, (place[0], place[1] - dealer.die_size), DOWN)
    yield from dealer.leave(hand, DOWN, taking=(0, 1))
    yield from dealer.wait(dealer.rng.uniform(0.3, 0.6))
    yield from dealer.move(stick, (place[0], place[1] + dealer.die_size), 0.2)
    yield from dealer.leave(stick, seconds=0.6, taking=range(3))
