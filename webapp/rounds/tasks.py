"""Scoring. The broker only wakes a worker: what is to be done, and how often it was tried, is in the database."""

import logging
from datetime import timedelta

from django.db.models import Count, F, Q
from django.db.models.functions import Now

from webapp.background import app, enqueue, every, queue_length
from webapp.rounds.models import Image, Round, RoundQuerySet, Status
from webapp.rounds.services import round_close
from webapp.stations.alerts import alert_raise
from webapp.stations.kinds import Reading

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 2
ATTEMPT_LASTS = timedelta(seconds=5)
SWEEP_AFTER = timedelta(seconds=2)
SWEEP_MOST = 200
BACKLOG = 10
UNREADABLE = Reading({"sure": False, "reason": "The reader failed twice on this picture."}, model="")


def _unclaimed() -> RoundQuerySet:
    # An attempt in the future is one from before the clock was stepped back.
    lapsed = (
        Q(attempted_at=None) | Q(attempted_at__lt=Now() - ATTEMPT_LASTS) | Q(attempted_at__gt=Now() + ATTEMPT_LASTS)
    )
    return Round.objects.filter(lapsed, status=Status.PENDING, held=False)


@app.task
def score(round_id: int) -> None:
    # Committed before reading, so that a picture which kills its worker is not tried for ever.
    if not _unclaimed().filter(pk=round_id).update(attempts=F("attempts") + 1, attempted_at=Now()):
        return
    round = Round.objects.select_related("station").get(pk=round_id)
    reading = UNREADABLE
    if round.attempts <= MOST_ATTEMPTS:
        frames = frames_of(round)
        try:
            reading = round.station.behaviour.read(round, frames)
        except Exception:
            log.exception("round=%s could not be read", round_id)
            if Round.objects.filter(pk=round_id).update(attempted_at=None):
                enqueue(score, round_id)
            return
    if round_close(round, reading):
        log.info("round=%s station=%s is %s: %s", round_id, round.station_id, round.status, round.summary)


def frames_of(round: Round) -> list[bytes]:
    return [bytes(data) for data in round.images.filter(role=Image.Role.FRAME).values_list("data", flat=True)]


def attempts_clear() -> None:
    """For a server that starts and knows itself alone: no attempt is still going on."""
    Round.objects.filter(status=Status.PENDING).exclude(attempted_at=None).update(attempted_at=None)


@every(1)
def sweep() -> None:
    """Queue again whatever the broker or a dead worker dropped."""
    late = _unclaimed().exclude(captured_at__range=(Now() - SWEEP_AFTER, Now()))
    if round_ids := list(late.order_by("captured_at").values_list("pk", flat=True)[:SWEEP_MOST]):
        # With no worker, the queue would otherwise grow without end.
        for round_id in round_ids[: max(0, SWEEP_MOST - queue_length("scoring"))]:
            enqueue(score, round_id)


@every(60)
def watch_backlog() -> None:
    for row in Round.objects.waiting().values("station").annotate(count=Count("pk")).filter(count__gte=BACKLOG):
        alert_raise(row["station"], "backlog", f"{row['count']} rounds are waiting for review.")
