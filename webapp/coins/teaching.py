"""The coins that this installation has been taught, and the job that learns them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from django.db import transaction

from engine import pictures
from engine.coins import reader, teaching, types
from engine.coins.model import CoinModel
from engine.types import Picture
from webapp.coins.apps import FAMILY
from webapp.coins.models import Design, Example
from webapp.errors import ConflictError, RefusalError
from webapp.learning import versions
from webapp.learning.jobs import Outcome, Report
from webapp.ledger import services as ledger
from webapp.ledger.models import MACHINE, SYSTEM
from webapp.rounds.models import Round, Status
from webapp.rounds.tasks import frames_of

DOLLAR = "$"
US_DESIGNS = [
    Design(name=each.name, cents=each.cents, currency=DOLLAR, diameter_mm=each.diameter_mm) for each in types.US_COINS
]
MOST_EXAMPLES = teaching.MOST_EXAMPLES // 2
"""The other half is for corrections."""
MOST_CORRECTED_ROUNDS = 300


@dataclass(frozen=True)
class Taught:
    model: CoinModel
    currencies: dict[str, str]

    @classmethod
    def from_arrays(cls, arrays: versions.Arrays) -> "Taught":
        return cls(CoinModel.from_arrays(arrays), dict(arrays["currencies"].tolist()))


def active() -> versions.Loaded[Taught]:
    shipped = CoinModel.shipped()
    return versions.active_model(FAMILY, Taught.from_arrays) or versions.Loaded(reader.version(), Taught(shipped, {}))


def designs() -> dict[str, Design]:
    return {design.name: design for design in [*US_DESIGNS, *Design.objects.all()]}


def crops_of(files: Sequence[tuple[str, bytes]]) -> list[Picture]:
    """Every round thing in the named pictures."""
    crops = []
    for name, data in files:
        try:
            picture = pictures.decode(data)
        except pictures.PictureError as error:
            raise RefusalError(f"{name}: {error}") from None
        if not (outlines := reader.locate(picture)):
            raise RefusalError(f"{name}: no coin was found in it.")
        crops += [teaching.crop(picture, outline) for outline in outlines]
    return crops


@transaction.atomic
def design_add(design: Design, crops: Sequence[Picture], *, actor: str) -> None:
    chain = ledger.lock(SYSTEM)
    if design.name in (*designs(), types.OTHER, "to check", "not counted"):
        raise ConflictError(f"The name {design.name} is taken.")
    if len(crops) < teaching.LEAST_EXAMPLES:
        raise RefusalError(f"It takes at least {teaching.LEAST_EXAMPLES} examples; the pictures show {len(crops)}.")
    design.save()
    facts = {field: getattr(design, field) for field in ("name", "cents", "currency", "diameter_mm")}
    ledger.append(chain, "coin.added", facts, actor=actor)
    examples_add(design.name, crops, actor=actor)


@transaction.atomic
def design_remove(design: Design, *, actor: str) -> None:
    """Models that have learnt it keep it."""
    ledger.append(SYSTEM, "coin.removed", {"name": design.name}, actor=actor)
    Example.objects.filter(name=design.name).delete()
    design.delete()


@transaction.atomic
def examples_add(name: str, crops: Sequence[Picture], *, actor: str) -> None:
    chain = ledger.lock(SYSTEM)
    if name not in (*designs(), types.OTHER):
        raise RefusalError(f"There is no coin called {name}.")
    if Example.objects.count() + len(crops) > MOST_EXAMPLES:
        raise RefusalError(f"At most {MOST_EXAMPLES} examples are kept. Remove some first.")
    Example.objects.bulk_create(Example(name=name, png=cv2.imencode(".png", crop)[1].tobytes()) for crop in crops)
    ledger.append(chain, "coin.examples_added", {"name": name, "count": len(crops)}, actor=actor)


@transaction.atomic
def example_remove(example: Example, *, actor: str) -> None:
    ledger.append(SYSTEM, "coin.example_removed", {"name": example.name}, actor=actor)
    example.delete()


def retrain(report: Report) -> Outcome:
    report(0, "Gathering the examples")
    known = designs()
    examples = [
        teaching.Example(each.name, pictures.decode(bytes(each.png))) for each in Example.objects.order_by("id")
    ]
    examples += [each for each in _corrections() if each.name in (*known, types.OTHER)][:MOST_EXAMPLES]
    if not examples:
        raise RefusalError("There is nothing to learn yet. Add a coin, or correct one on a tray.")
    own = [types.Design(each.name, each.cents, each.diameter_mm) for each in Design.objects.all()]
    try:
        model, score = teaching.teach(CoinModel.shipped(), own, examples, lambda done: report(done, "Learning"))
    except ValueError as error:
        raise RefusalError(f"It cannot learn yet: {error}.") from None
    summary = (
        f"{score.right} of {score.examples} kept-back examples right, {score.sure_and_wrong} sure and wrong. "
        f"The shipped model gets {score.right_before}."
    )
    arrays = model.to_arrays() | {"currencies": np.array([(each.name, each.currency) for each in known.values()])}
    version = versions.version_add(FAMILY, arrays, summary, score.as_json(), actor=report.job.asked_by)
    # A person judges the score of a job that they asked for. The demo's has nobody to do so.
    if report.job.asked_by == MACHINE and not score.sure_and_wrong:
        versions.version_activate(FAMILY, version.number)
    return Outcome(f"Version {version.number}: {summary}")


def _corrections() -> list[teaching.Example]:
    """The coins that people have named, newest first. They are cut afresh, so that a voided round teaches nothing."""
    changed = Round.objects.filter(station__kind="coins", status=Status.SCORED).exclude(changed_by="")
    examples = []
    for round in changed.order_by("-id")[:MOST_CORRECTED_ROUNDS]:
        named = [coin for coin in (round.result or {})["coins"] if coin.get("named") and "x" in coin]
        if named and (frames := frames_of(round)) and frames[-1]:
            picture = pictures.decode(frames[-1])
            examples += [
                teaching.Example(coin["name"], teaching.crop(picture, types.Coin.from_json(coin))) for coin in named
            ]
    return examples
