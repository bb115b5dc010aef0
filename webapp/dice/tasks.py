from datetime import timedelta

from django.utils import timezone

from engine.dice.bias import is_biased
from webapp.background import every
from webapp.dice.tally import tally
from webapp.stations.alerts import alert_raise
from webapp.stations.models import Station

LATELY = timedelta(minutes=5)


@every(20)
def watch_for_bias() -> None:
    for station in Station.objects.filter(kind="dice", retired=False):
        lately = station.rounds.filter(captured_at__gte=timezone.now() - LATELY)
        for dice_set in set(lately.values_list("equipment", flat=True)):
            counted = tally(station, dice_set)
            if is_biased(counted.faces) and not counted.was_flagged:
                alert_raise(station.slug, "bias", counted.warning)
