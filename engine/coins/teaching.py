"""Adding coins and tokens to a model, and learning from corrections.

Teaching only adds templates. All that the base model knew stays as it was, so its pictures are not needed.
"""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from engine.coins import evidence, matching, method, relief, templates
from engine.coins.ellipses import Array, Pyramid
from engine.coins.evidence import Face
from engine.coins.model import NOT_MONEY, SIDES, CoinModel, Templates
from engine.coins.types import OTHER, Coin, Design, Outline, Side
from engine.types import Picture

LEAST_EXAMPLES = 3
MOST_EXAMPLES = 2000
_FOLDS = 5
_MOST_TEMPLATES = 16
_BEYOND_DOUBT = 9.0
_USUAL_SCORE = 11.0
"""What a coin scores against its own design in a photograph, which is what the judge was fitted on."""


@dataclass(frozen=True, eq=False)
class Example:
    name: str
    """A design's, or `other`."""
    picture: Picture
    """From `crop`."""
    side: Side | None = None


@dataclass(frozen=True)
class Score:
    """Each example was read alone, with no scale, by a model that was taught without it."""

    examples: int
    right: int
    sure: int
    sure_and_wrong: int
    right_before: int
    """By the base model."""
    set_aside: tuple[int, ...]
    """The places in the list of examples that were not learnt, being plainly another coin that the base knows."""

    @property
    def accuracy(self) -> float:
        return self.right / self.examples

    def as_json(self) -> dict[str, Any]:
        return {**vars(self), "set_aside": list(self.set_aside), "accuracy": round(self.accuracy, 4)}


def crop(picture: Picture, coin: Coin | Outline) -> Picture:
    """The coin as if from straight above, in a small square. Store it as PNG, or as JPEG of high quality."""
    outline = coin.outline if isinstance(coin, Coin) else coin
    return np.asarray(relief.faces(Pyramid(picture), np.array([astuple(outline)], np.float32))[0])


def teach(
    base: CoinModel,
    designs: Sequence[Design],
    examples: Sequence[Example],
    progress: Callable[[float], object] = lambda done: None,
) -> tuple[CoinModel, Score]:
    """The base with these designs and examples added, and its score. `progress` is told the share that is done.

    Raises ValueError, in plain words, if they can't be learnt from.
    """
    blank = replace(base, designs=_joined(base, designs, examples))
    names = [design.name for design in blank.designs]
    labels = np.array([NOT_MONEY if example.name == OTHER else names.index(example.name) for example in examples])
    sides = np.array([SIDES.index(example.side) for example in examples])
    faces = [Face.of(example.picture) for example in examples]
    patterns = base.whitening.patterns(np.stack([face.spectrum for face in faces]))
    before = evidence.gather(base, faces)
    scores = np.stack([seen.scores[:-1] for seen in before])
    # What the base already knows needs no template, and a slip of the finger must not get one.
    news = scores.max(axis=1) < _BEYOND_DOUBT
    set_aside = ~news & (scores.argmax(axis=1) != labels)

    def taught(which: Array) -> CoinModel:
        return _with_templates(blank, patterns[which & news], labels[which & news], sides[which & news])

    folds = np.argsort(np.lexsort((sides, labels))) % _FOLDS
    read, sure = np.zeros(len(faces), int), np.zeros(len(faces), bool)
    for fold in np.unique(folds):
        model, held = taught(folds != fold), np.flatnonzero(folds == fold)
        read[held], sure[held] = _verdicts(model, evidence.gather(model, [faces[number] for number in held]))
        progress(float(fold + 1) / (_FOLDS + 1))
    model = CoinModel.from_arrays(taught(news).to_arrays())  # As it will be once stored, to the last bit.
    progress(1.0)
    counts = read == labels, sure, sure & (read != labels), _verdicts(base, before)[0] == labels
    right, certain, misled, earlier = (int(count.sum()) for count in counts)
    return model, Score(len(faces), right, certain, misled, earlier, tuple(np.flatnonzero(set_aside).tolist()))


def _joined(base: CoinModel, designs: Sequence[Design], examples: Sequence[Example]) -> tuple[Design, ...]:
    joined = {design.name: design for design in base.designs}
    for design in designs:
        if design.name == OTHER or joined.setdefault(design.name, design) != design:
            raise ValueError(f"the name {design.name!r} is taken")
        if not 0 < design.diameter_mm < np.inf or design.cents < 0:
            raise ValueError(f"{design.name!r} needs a diameter above zero, and a value that is not negative")
        if design not in base.designs and sum(example.name == design.name for example in examples) < LEAST_EXAMPLES:
            raise ValueError(f"{design.name!r} needs at least {LEAST_EXAMPLES} examples")
    if not 0 < len(examples) <= MOST_EXAMPLES:
        raise ValueError(f"teaching takes from 1 to {MOST_EXAMPLES} examples")
    for example in examples:
        if example.name != OTHER and example.name not in joined:
            raise ValueError(f"an example is of {example.name!r}, which has no value or diameter")
        if example.picture.shape != (relief.SIDE, relief.SIDE, 3):
            raise ValueError("an example is not a cropped coin")
    return tuple(joined.values())


def _with_templates(model: CoinModel, patterns: Array, labels: Array, sides: Array) -> CoinModel:
    old = model.templates
    rows = list(zip(old.patterns, old.designs, old.sides, strict=True))
    for label in np.unique(labels):
        own, own_sides = patterns[labels == label], sides[labels == label]
        for template, members in templates.averages(own, np.ones(len(own)), least=1, most=_MOST_TEMPLATES):
            votes = np.bincount(own_sides[members], minlength=len(SIDES)) * (np.arange(len(SIDES)) > 0)
            rows.append((template * _gain(own[members]), label, votes.argmax()))
    return replace(model, templates=Templates(*map(np.array, zip(*rows, strict=True))))


def _gain(members: Array) -> np.float32:
    """Under one camera and lamp, a token matches itself far better than a usual coin does, and so do its near kin."""
    if len(members) < 2:
        return np.float32(0.8)
    usual = np.median(matching.correlate(members[1:], members[:1]).max(axis=2))
    return np.float32(min(1, _USUAL_SCORE / usual))


def _verdicts(model: CoinModel, seen: Sequence[evidence.Evidence]) -> tuple[Array, Array]:
    chances = evidence.chances(np.stack([evidence.log_odds(model, each) for each in seen]))
    labels, sure = zip(*map(method.verdict, chances), strict=True)
    return np.array(labels), np.array(sure)
