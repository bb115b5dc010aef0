from datetime import timedelta

from django.db.models.functions import Now

from webapp.background import every
from webapp.kiosk.models import Seat
from webapp.kiosk.services import seat_clear

DESERTED_AFTER = timedelta(minutes=2)


@every(20)
def clear_deserted_seats() -> None:
    seats = Seat.objects.filter(visit__isnull=False)
    for seat in seats.exclude(saved_at__range=(Now() - DESERTED_AFTER, Now() + DESERTED_AFTER)):
        seat_clear(seat)
