from math import ceil

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from engine.dice import bias as test
from webapp.accounts.access import requires
from webapp.accounts.roles import Can
from webapp.dice.charts import bars
from webapp.dice.setup import MOST_THROWS
from webapp.dice.tally import dice_sets, tally
from webapp.rounds.models import Status
from webapp.stations.models import Station


@requires(Can.VIEW)
def bias(request: HttpRequest, slug: str) -> HttpResponse:
    station = get_object_or_404(Station, slug=slug, kind="dice")
    sets = dice_sets(station)
    counted = tally(station, asked if (asked := request.GET.get("set")) in sets else station.equipment)
    faces = dict(enumerate(counted.faces, 1))
    context = {
        "station": station,
        "sets": sets,
        "tally": counted,
        "rolls": counted.rolls.total(),
        "threshold": round(1 / test.ALPHA),
        "faces": bars(faces, dict.fromkeys(faces, 1 / 6)),
        "totals": bars(counted.totals, dict(enumerate(test.fair_totals(counted.usual_dice)))),
    }
    return render(request, "dice/bias.html", context)


@requires(Can.ADMINISTER)
def setup(request: HttpRequest, slug: str) -> HttpResponse:
    station = get_object_or_404(Station, slug=slug, kind="dice")
    if not (after := request.GET.get("after", "")).isdecimal():
        # The link names the last place before set-up, so that a reload keeps the test throws.
        last = station.rounds.order_by("-place").values_list("place", flat=True).first()
        return redirect(f"{request.path}?after={ceil(last or 0)}")
    since = station.rounds.filter(place__gt=int(after[:15])).exclude(status=Status.VOID)
    throws = list(since.order_by("place")[:MOST_THROWS])
    context = {"station": station, "throws": throws, "throw_ids": [throw.pk for throw in throws]}
    return render(request, "dice/setup.html", context)
