"""Template tags that every page has."""

from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

from webapp.rounds.panels import render_panel
from webapp.stations.models import Station

register = template.Library()
register.filter("total", lambda numbers: sum(numbers or ()))


@register.simple_tag
def panel(station: Station, name: str) -> SafeString:
    return mark_safe(render_panel(station, name))


@register.simple_tag(takes_context=True)
def of_kind(context: template.Context, station: Station, name: str, **more: Any) -> SafeString:
    """The station's kind's own template of this name, if it has one."""
    chosen = context.template.engine.select_template([f"{station.kind}/{name}.html", "rounds/no_panel.html"])  # type: ignore[union-attr]
    with context.push(**more):
        return chosen.render(context)
