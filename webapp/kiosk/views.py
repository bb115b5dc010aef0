from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation

from devices.robot.poses import MOTORS, parse_targets
from engine.rps.habits import SENTENCES
from engine.rps.rules import MOVES
from webapp.accounts.access import authorise, requires
from webapp.accounts.roles import Can
from webapp.kiosk import robots
from webapp.stations.models import Station

JOGS = (-20, -5, 5, 20)


def screen(request: HttpRequest, station: Station) -> HttpResponse:
    """A visitor's language is in the URL alone, so that it leaves with them."""
    authorise(request, Can.PLAY, station.slug)
    asked = request.GET.get("language")
    with translation.override(asked if asked in dict(settings.LANGUAGES) else translation.get_language()):
        context = {
            "station": station,
            "moves": MOVES,
            "languages": settings.LANGUAGES,
            "habits": {key: translation.gettext(sentence) for key, sentence in SENTENCES.items()},
        }
        return render(request, "kiosk/screen.html", context)


@requires(Can.ADMINISTER)
def calibration(request: HttpRequest, slug: str) -> HttpResponse:
    station = get_object_or_404(Station, slug=slug, kind="rps")
    context = {"station": station, "robot": robots.status_of(station), "motors": MOTORS, "jogs": JOGS}
    return render(request, "kiosk/calibration.html", context | {"targets": parse_targets(station.options["targets"])})
