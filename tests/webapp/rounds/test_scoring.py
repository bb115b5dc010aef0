from datetime import timedelta

from django.utils import timezone

from tests.support.dice import roll_jpeg
from webapp.ledger.models import Entry
from webapp.rounds import tasks
from webapp.rounds.images import image_of_upload
from webapp.rounds.models import Image, Origin, Round
from webapp.rounds.services import round_close, round_open
from webapp.stations.kinds import Reading


def pending(table, **more):
    return round_open(table, Origin.UPLOAD, [image_of_upload(roll_jpeg([2, 6]))], **more)


def test_a_task_delivered_twice_scores_once(table):
    round = pending(table)
    tasks.score(round.pk)
    tasks.score(round.pk)
    assert not round_close(round, Reading({"faces": [1, 1], "sure": True}, "late"))
    assert Round.objects.get().summary == "2 6"
    assert [entry.type for entry in Entry.objects.filter(subject=round.pk)] == ["round.opened", "round.read"]


def test_a_picture_that_breaks_its_reader_goes_to_review_after_two_attempts(table):
    round = pending(table)
    Image.objects.update(data=b"damaged")
    statuses = []
    for _ in range(3):
        tasks.score(round.pk)
        statuses.append(Round.objects.get().status)
    assert statuses == ["pending", "pending", "review"]
    assert Round.objects.get().reason == "The reader failed twice on this picture."


def test_a_doubtful_capture_is_not_sure_however_clear_its_dice(table):
    tasks.score(pending(table, doubt="A hand was near.").pk)
    round = Round.objects.get()
    assert (round.status, round.summary, round.reason) == ("review", "2 6", "A hand was near.")


def test_the_sweep_queues_what_was_dropped_even_if_the_clock_stepped_back(table, monkeypatch):
    queued = []
    monkeypatch.setattr(tasks, "enqueue", lambda task, round_id: queued.append(round_id))
    minute = timedelta(minutes=1)
    dropped = pending(table, captured_at=timezone.now() - minute)
    from_the_future = pending(table, captured_at=timezone.now() + minute)
    pending(table, captured_at=timezone.now() - minute, held=True)
    tasks.sweep()
    assert queued == [dropped.pk, from_the_future.pk]
