"""Adding and changing stations. Every change is an entry in the station's chain."""

import re
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.text import slugify
from pydantic import ValidationError

from devices.cameras.sources import check_source
from webapp.errors import ConflictError, RefusalError, explain
from webapp.ledger import services as ledger
from webapp.schemas import SLUG
from webapp.stations.kinds import KINDS
from webapp.stations.models import Station


@transaction.atomic
def station_add(
    slug: str,
    kind: str,
    *,
    name: str = "",
    source: str = "",
    options: dict[str, Any] | None = None,
    actor: str,
    allow_files: bool = False,
) -> Station:
    slug = slug or slugify(name)[:40]
    if not re.fullmatch(SLUG, slug):
        raise RefusalError("A slug is up to 40 small letters, digits, dashes and underscores, such as table-1.")
    if kind not in KINDS:
        raise RefusalError(f"The kind is one of: {', '.join(KINDS)}.")
    chain = ledger.lock(slug)
    if Station.objects.filter(slug=slug).exists():
        raise ConflictError(f"There is already a station {slug}.")
    station = Station.objects.create(
        slug=slug,
        kind=kind,
        name=name or slug.replace("-", " ").capitalize(),
        source=checked_source(source, allow_files=allow_files),
        options=_checked_options(kind, options or {}),
    )
    ledger.append(chain, "station.added", described(station), actor=actor)
    return station


@transaction.atomic
def station_change(slug: str, *, actor: str, allow_files: bool = False, **changes: Any) -> Station:
    """Change the named fields. `options` are laid over the present ones."""
    chain = ledger.lock(slug)
    station = Station.objects.get(slug=slug)
    if "options" in changes:
        changes["options"] = _checked_options(station.kind, station.options | changes["options"])
    # A form sends back the source as it was shown, without its password.
    if changes.get("source") == station.shown_source:
        del changes["source"]
    if "source" in changes:
        changes["source"] = checked_source(changes["source"], allow_files=allow_files)
    changes = {field: value for field, value in changes.items() if getattr(station, field) != value}
    if changes:
        before = described(station)
        vars(station).update(changes)
        station.save(update_fields=changes)
        after = described(station)
        data = {field: {"from": before[field], "to": after[field]} for field in changes}
        ledger.append(chain, "station.changed", data, actor=actor)
    return station


@transaction.atomic
def station_press_key(station: Station, *, actor: str) -> None:
    """Ask whoever owns the camera to make a round of what lies there."""
    if not station.online:
        raise ConflictError("The camera is not live. Enter the round by hand.")
    ledger.append(station.slug, "station.key_pressed", {}, actor=actor)
    Station.objects.filter(slug=station.slug).update(presses=F("presses") + 1)


def described(station: Station) -> dict[str, Any]:
    """A station's settings as the ledger and the API give them."""
    fields = ("name", "kind", "options", "dealer", "equipment", "retired")
    return {field: getattr(station, field) for field in fields} | {"source": station.shown_source}


def checked_source(source: str, *, allow_files: bool) -> str:
    try:
        if source:
            check_source(source, allow_files=allow_files)
    except ValueError as error:
        raise RefusalError(str(error)) from None
    return source


def _checked_options(kind: str, options: dict[str, Any]) -> dict[str, Any]:
    try:
        return KINDS[kind].Options(**options).model_dump(mode="json")
    except ValidationError as error:
        raise RefusalError(explain(error.errors())) from None
