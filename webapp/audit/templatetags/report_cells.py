from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from webapp.audit.report import Line

register = template.Library()

NARROWED_BY = {
    "rounds": "",
    "pace": "",
    "voids": "&amp;status=void",
    "corrections": "&amp;change=corrected",
    "by_hand": "&amp;origin=hand",
    "in_review": "&amp;status=review",
}


@register.filter
def cells(line: Line) -> SafeString:
    """A line's numbers, each a link to its rounds. A report has thousands, which a template is slow to draw."""
    search = escape(line.search)
    numbers = ((getattr(line, name), more) for name, more in NARROWED_BY.items())
    links = (f'<a href="/audit?{search}{more}">{number:,}</a>' if number else "–" for number, more in numbers)
    return mark_safe("".join(f"<td>{link}</td>" for link in links))
