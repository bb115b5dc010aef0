from typing import TypeVar

from django.http import HttpRequest

from webapp.accounts.access import authorise, principal_of
from webapp.accounts.roles import Can
from webapp.audit.search import Span

Asked = TypeVar("Asked", bound=Span)


def confined(request: HttpRequest, span: Asked, permission: Can = Can.VIEW) -> tuple[Asked, str]:
    """The span, narrowed to the asker's own station if they have one, and their name."""
    principal = principal_of(request)
    station = span.station or (principal and principal.station) or None
    return span.model_copy(update={"station": station}), authorise(request, permission, station).name
