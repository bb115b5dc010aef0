"""One round of each way of dealing. `pause` is how long a roll lies before anything disturbs it."""

from collections.abc import Callable

from engine.dice.acting import props
from engine.dice.acting.craps import craps
from engine.dice.acting.dealer import Dealer, Frames
from engine.dice.render.pose import Pose

Script = Callable[[Dealer, float], Frames]

BRASS = (60, 135, 175)


def throw(dealer: Dealer, pause: float) -> Frames:
    rng, hand = dealer.rng, dealer.hand()
    palm = dealer.width * rng.uniform(0.3, 0.7), dealer.height * 0.92
    x, y = dealer.on_table(dealer.offstage(palm))
    dealer.held = [
        Pose.resting(int(rng.integers(1, 7)), x + (index % 2 - 0.5) * 1.1, y + index // 2 * 1.1, rng.uniform(-0.2, 0.2))
        for index in range(min(dealer.count, 4))
    ]
    yield from dealer.enter(hand, palm, seconds=0.3)
    if dealer.chance(0.3):
        yield from dealer.wait(0.5)
    starts = [dealer.on_table(palm)] * dealer.count
    dealer.held = []
    flight = dealer.tumble(starts, dealer.roll(), rng.uniform(0.6, 0.9))
    yield from dealer.ending(dealer.together(flight, dealer.leave(hand, seconds=0.3)))
    yield from _lie(dealer, pause)
    yield from dealer.collect()
    yield from dealer.wait(rng.uniform(0.1, 0.5))


def shaker(dealer: Dealer, pause: float) -> Frames:
    if not dealer.dice:
        dealer.dice = dealer.roll()
        yield from dealer.wait(1)
    for _ in range(dealer.rng.integers(2, 4)):
        yield from _pulse(dealer)
        yield from dealer.wait(dealer.rng.uniform(0.25, 0.9))
    yield from dealer.ending(_pulse(dealer))
    yield from _lie(dealer, pause + 1.2)


def lid(dealer: Dealer, pause: float) -> Frames:
    if not dealer.dice:
        dealer.dice = dealer.roll()
        yield from dealer.wait(1)
    cover, middle = props.disc(0.47 * dealer.height, BRASS), (dealer.width / 2, dealer.height / 2)
    away = middle[0], -0.55 * dealer.height
    shaken = False
    while not shaken:
        dealer.props[cover] = away
        yield from dealer.move(cover, middle, 0.5)
        # Now and then the lid goes on and comes off with no shake.
        if shaken := dealer.chance(0.9):
            dealer.dice = dealer.roll()
            for _ in range(6):
                yield from dealer.move(cover, (middle[0] + dealer.rng.uniform(-4, 4), middle[1]), 0.07)
        yield from dealer.wait(dealer.rng.uniform(0.5, 1.5))
        lifting = dealer.move(cover, away, dealer.rng.uniform(0.3, 0.7))
        yield from _marking_when_seen(dealer, lifting) if shaken else lifting
        del dealer.props[cover]
        yield from _lie(dealer, pause)


def _marking_when_seen(dealer: Dealer, lifting: Frames) -> Frames:
    """The roll ends when the lid clears the last die, which is before it is out of the picture."""
    top, marked = min(dealer.pixel(die)[1] for die in dealer.dice), False
    for frame in lifting:
        if not marked and frame.props[0][1][1] + 0.47 * dealer.height < top - dealer.die_size / 2:
            marked = True
            yield from dealer.ending(iter([frame]))
        else:
            yield frame


def _pulse(dealer: Dealer) -> Frames:
    starts = [(die.centre[0], die.centre[1]) for die in dealer.dice]
    return dealer.tumble(starts, dealer.roll(), dealer.rng.uniform(0.3, 0.5))


def _lie(dealer: Dealer, pause: float) -> Frames:
    yield from dealer.wait(pause)
    if dealer.chance(0.25):
        yield from dealer.distract()


SCRIPTS: dict[str, Script] = {"throw": throw, "craps": craps, "shaker": shaker, "lid": lid}


def play(script: Script, dealer: Dealer, pause: float, rounds: int | None = None) -> Frames:
    """So many rounds and then a second's stillness, or rounds without end."""
    if script in (throw, craps):
        yield from dealer.wait(0.5)
    played = 0
    while played != rounds:
        yield from script(dealer, pause)
        played += 1
    yield from dealer.wait(1)
