from django.http import Http404, HttpRequest

from webapp.accounts.access import authorise
from webapp.accounts.roles import Can
from webapp.rounds.models import Round


def round_for(request: HttpRequest, permission: Can, id: int) -> tuple[Round, str]:
    """The round and the asker's name, if they may do this at its station."""
    round = Round.objects.select_related("station").filter(pk=id).first()
    actor = authorise(request, permission, round.station_id if round else None).name
    if round is None:
        raise Http404(f"There is no round {id}.")
    return round, actor
