"""Storing model versions, choosing the active one, and loading them for readers."""

import hashlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Generic, TypeVar

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from numpy.typing import NDArray

from webapp.errors import ConflictError, RefusalError
from webapp.learning.models import SHIPPED, Version
from webapp.ledger import services as ledger
from webapp.ledger.models import MACHINE, SYSTEM

Arrays = Mapping[str, NDArray[Any]]
Model = TypeVar("Model")


@dataclass(frozen=True)
class Loaded(Generic[Model]):
    name: str
    """For `Reading.model`."""
    model: Model = field(repr=False)


def versions_of(family: str) -> QuerySet[Version]:
    """Newest first, without their arrays."""
    return Version.objects.filter(family=family).defer("data").order_by("-number")


def active_version(family: str) -> Version | None:
    # Unordered, so that the database goes straight to the index of active versions.
    return next(iter(versions_of(family).filter(active=True).order_by()), None)


def active_model(family: str, build: Callable[[Arrays], Model]) -> Loaded[Model] | None:
    """The active version through `build`, or None for the shipped model.

    It costs one indexed query, so it is never stale. `build` runs once a version: pass the same function each time.
    """
    version = active_version(family)
    return _load(version.pk, version.name, build) if version else None


def named_model(name: str, build: Callable[[Arrays], Model]) -> Loaded[Model] | None:
    """The version that a round names, or None if that is no stored version."""
    family, _, rest = name.partition(":")
    number = rest.partition(":")[0]
    version = versions_of(family).filter(number=number).first() if number.isdecimal() else None
    return _load(version.pk, name, build) if version and version.name == name else None


@lru_cache(maxsize=8)
def _load(pk: int, name: str, build: Callable[[Arrays], Any]) -> Loaded[Any]:
    version = Version.objects.get(pk=pk)
    if hashlib.sha256(version.data).hexdigest() != version.sha256:
        raise ConflictError(f"The model {name} is damaged. Activate another version, or restore a backup.")
    with np.load(io.BytesIO(version.data), allow_pickle=False) as arrays:
        return Loaded(name, build(dict(arrays)))


@transaction.atomic
def version_add(family: str, arrays: Arrays, summary: str, metrics: dict[str, Any], *, actor: str = MACHINE) -> Version:
    """Store a model, inactive, with how it scored."""
    chain = ledger.lock(SYSTEM)
    version = _store(family, arrays, summary, metrics)
    ledger.append(chain, "model.trained", _facts(family, version), actor=actor)
    return version


@transaction.atomic
def version_advance(before: str, family: str, arrays: Arrays, summary: str, metrics: dict[str, Any]) -> Version | None:
    """Store and activate a routine update of the version named `before`, unless that is no longer the active one.

    These come with every round, so the staff's chain is spared them: each round's own entry names its version.
    """
    ledger.lock(SYSTEM)
    active = active_version(family)
    if not active or active.name != before:
        return None
    version = _store(family, arrays, summary, metrics)
    _switch(active, version, replaced=active.number)
    return version


@transaction.atomic
def version_activate(family: str, number: int, *, actor: str = MACHINE) -> None:
    """`SHIPPED` goes back to the model that came with the program."""
    chain = ledger.lock(SYSTEM)
    active, chosen = active_version(family), _numbered(family, number)
    if active != chosen:
        _switch(active, chosen, replaced=_number(active))
        ledger.append(chain, "model.activated", _facts(family, chosen) | {"before": _number(active)}, actor=actor)


@transaction.atomic
def version_roll_back(family: str, *, actor: str) -> None:
    """Go back to what the active version replaced."""
    chain = ledger.lock(SYSTEM)
    if not (active := active_version(family)):
        raise ConflictError("The shipped model is in use: there is nothing to roll back.")
    earlier = _numbered(family, active.replaced)
    _switch(active, earlier, replaced=earlier.replaced if earlier else SHIPPED)
    ledger.append(chain, "model.rolled_back", _facts(family, earlier) | {"before": active.number}, actor=actor)


def _store(family: str, arrays: Arrays, summary: str, metrics: dict[str, Any]) -> Version:
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return Version.objects.create(
        family=family,
        number=_number(versions_of(family).first()) + 1,
        summary=summary[:200],
        metrics=metrics,
        sha256=hashlib.sha256(file.getvalue()).hexdigest(),
        data=file.getvalue(),
    )


def _switch(old: Version | None, new: Version | None, replaced: int) -> None:
    if old:
        Version.objects.filter(pk=old.pk).update(active=False)
    if new:
        Version.objects.filter(pk=new.pk).update(active=True, replaced=replaced)


def _numbered(family: str, number: int) -> Version | None:
    version = versions_of(family).filter(number=number).first()
    if number != SHIPPED and not version:
        raise RefusalError(f"There is no version {number} of this model.")
    return version


def _number(version: Version | None) -> int:
    return version.number if version else SHIPPED


def _facts(family: str, version: Version | None) -> dict[str, Any]:
    facts = {"sha256": version.sha256, "summary": version.summary} if version else {}
    return {"family": family, "number": _number(version)} | facts
