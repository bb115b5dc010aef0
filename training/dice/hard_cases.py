"""What the reader is shown more often than chance would have it."""

from collections.abc import Iterator, Sequence
from math import ceil

from engine.dice.network.finder import find
from engine.dice.network.looks import look_at
from engine.dice.network.sessions import Network
from training.dice.examples import Example, Place


class HardCases:
    """With no `reader`, they are only the finder's mistakes."""

    def __init__(self, finder: Network, reader: Network | None, examples: Sequence[Example]) -> None:
        self.decoys = [(each, place) for each in examples for place in _decoys(finder, reader, each)]
        """Where the finder sees a die and there is none. The surer both networks are, the more often it is listed."""
        stacks = (Example(each.picture, each.dice[each.dice["fouls"][:, 1] > 0]) for each in examples)
        self.stacks = [each for each in stacks if reader and len(each.dice)]


def _decoys(finder: Network, reader: Network | None, example: Example) -> Iterator[Place]:
    wrong = [each for each in find(finder, example.picture) if example.has_no_die_at((each.x, each.y, each.size))]
    fooled = [look.odds > -2 for look in look_at(reader, example.picture, wrong)] if reader else [False] * len(wrong)
    for each, is_fooled in zip(wrong, fooled, strict=True):
        yield from [(each.x, each.y, each.size)] * (ceil(40 * each.heat**3) + 12 * is_fooled)
