from django.http import Http404, HttpRequest

from webapp.accounts.access import authorise
from webapp.accounts.roles import Can
from webapp.stations.models import Station


def station_for(request: HttpRequest, permission: Can, slug: str) -> tuple[Station, str]:
    """The station and the asker's name, if they may do this there."""
    actor = authorise(request, permission, slug).name
    if not (station := Station.objects.filter(slug=slug).first()):
        raise Http404(f"There is no station {slug}.")
    return station, actor
