"""The life of a job. The row is the record; the broker only wakes a worker."""

import logging
import pkgutil
import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from webapp.background import app, enqueue
from webapp.errors import RefusalError
from webapp.learning.models import Job
from webapp.learning.registry import TRAINERS
from webapp.ledger.models import MACHINE

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
SILENCE = timedelta(seconds=15)
KEPT_A_NAME = 200
REPORT_EVERY_S = 0.3


@dataclass(frozen=True)
class Outcome:
    message: str
    """What the job did, for the person who asked."""
    result: Any = None
    """Anything JSON can hold."""


class Report:
    """A trainer calls this with its progress, from 0 to 1, as often as it likes."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._due, self._message = 0.0, ""

    def __call__(self, progress: float, message: str = "") -> None:
        if time.monotonic() >= self._due or message not in ("", self._message):
            self._due, self._message = time.monotonic() + REPORT_EVERY_S, message or self._message
            attempt_of(self.job).update(progress=progress, message=self._message)


def job_ask(name: str, *, actor: str = MACHINE) -> Job:
    """Queue a job and return at once. If one of this name already waits, the request merges into it."""
    waiting = Job.objects.filter(name=TRAINERS[name].name, status=Job.Status.QUEUED)
    with transaction.atomic():
        job, new = waiting.select_for_update().get_or_create(
            name=name, status=Job.Status.QUEUED, defaults={"asked_by": actor}
        )
        if new:
            transaction.on_commit(lambda: wake(job.pk))
        else:
            job.requests += 1
            job.save(update_fields=["requests"])
    return job


def jobs_of(*names: str) -> QuerySet[Job]:
    return Job.objects.filter(name__in=names).order_by("-id")


def wake(job_id: int) -> None:
    train: Any = app.signature("webapp.learning.tasks.train", queue="training")
    enqueue(train, job_id)


def job_claim(job_id: int) -> Job | None:
    """Start an attempt, unless the job is taken or another of its name still runs."""
    waiting = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED)
    try:
        with transaction.atomic():
            taken = waiting.update(status=Job.Status.RUNNING, attempts=F("attempts") + 1, heard_at=Now(), message="")
    except IntegrityError:
        return None
    return Job.objects.get(pk=job_id) if taken else None


def attempt_of(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this attempt is the one that runs."""
    return Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING, attempts=job.attempts)


def job_run(job: Job) -> None:
    """Run a claimed job in this process. A trainer's error is final: the same data would raise it again."""
    try:
        outcome = pkgutil.resolve_name(TRAINERS[job.name].target)(Report(job))
    except RefusalError as refusal:
        job_fail(job, refusal.message)
    except Exception as error:
        log.exception("job=%s %s failed", job.pk, job.name)
        job_fail(job, f"It failed with {type(error).__name__}. The server's log has the details.")
    else:
        attempt_of(job).update(
            status=Job.Status.DONE, progress=1, message=outcome.message, result=outcome.result, finished_at=Now()
        )
    for oldest in jobs_of(job.name)[KEPT_A_NAME : KEPT_A_NAME + 1]:
        jobs_of(job.name).filter(pk__lte=oldest.pk).exclude(finished_at=None).delete()


def job_fail(job: Job, why: str) -> None:
    attempt_of(job).update(status=Job.Status.FAILED, message=why, finished_at=Now())


def job_lose(job: Job) -> None:
    """Its process died: queue it again, a few times."""
    if job.attempts >= MOST_ATTEMPTS:
        job_fail(job, f"Its process stopped {job.attempts} times. The machine may be short of memory.")
        return
    try:
        with transaction.atomic():
            attempt_of(job).update(status=Job.Status.QUEUED, progress=0, message="Interrupted. It will start again.")
    except IntegrityError:
        job_fail(job, "Interrupted. The next job does its work.")


def silent_jobs() -> QuerySet[Job]:
    # Word from the future is from before the clock was stepped back.
    silent = Q(heard_at__lt=Now() - SILENCE) | Q(heard_at__gt=Now() + SILENCE)
    return Job.objects.filter(silent, status=Job.Status.RUNNING)
