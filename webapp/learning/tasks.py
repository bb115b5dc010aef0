"""Running jobs, and finding those that the broker or a dead worker dropped."""

import time

from django.db.models.functions import Now

from webapp.background import app, every
from webapp.learning import jobs
from webapp.learning.child import child
from webapp.learning.models import Job
from webapp.learning.registry import TRAINERS


@app.task
def train(job_id: int) -> None:
    if child.closed or not (job := jobs.job_claim(job_id)):
        return
    limit = TRAINERS[job.name].time_limit
    deadline = time.monotonic() + limit.total_seconds()

    def go_on() -> bool:
        if time.monotonic() > deadline:
            jobs.job_fail(job, f"It was stopped at its time limit, {limit}.")
        return bool(jobs.attempt_of(job).update(heard_at=Now()))

    child.run(job.pk, go_on)
    if jobs.attempt_of(job).exists():
        jobs.job_lose(job)


@every(3)
def sweep() -> None:
    for job in jobs.silent_jobs():
        jobs.job_lose(job)
    # While a worker is busy, waking it again would only pile up messages.
    if not Job.objects.filter(status=Job.Status.RUNNING).exists():
        for job_id in Job.objects.filter(status=Job.Status.QUEUED).order_by("id").values_list("pk", flat=True):
            jobs.wake(job_id)
