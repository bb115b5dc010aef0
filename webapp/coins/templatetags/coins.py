from collections import Counter
from typing import Any

from django import template

from engine.coins.types import Coin
from webapp.coins import counts, teaching
from webapp.coins.models import Design

register = template.Library()
register.filter("money", lambda cents, currency: counts.money(cents or 0, currency))
register.filter("sure_cents", counts.sure_cents)
register.filter("counted", counts.counts_of)


@register.filter
def remarks(found: Counter[str]) -> str:
    """As in ", 2 to check, 1 not counted"."""
    return "".join(f", {found[name]} {name}" for name in (counts.TO_CHECK, counts.NOT_COUNTED) if found[name])


@register.filter
def by_name(found: Counter[str]) -> list[tuple[str, int]]:
    return sorted(item for item in found.items() if item[0] not in (counts.TO_CHECK, counts.NOT_COUNTED))


@register.filter
def outline(coin: dict[str, Any]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in Coin.from_json(coin).outline.polygon(32))


@register.simple_tag
def known_designs() -> list[Design]:
    return list(teaching.designs().values())
