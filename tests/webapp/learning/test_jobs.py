import sys
import types
from datetime import timedelta

import pytest
from django.utils import timezone

from webapp.errors import RefusalError
from webapp.learning import jobs, registry, tasks
from webapp.learning.models import Job


@pytest.fixture(autouse=True)
def toy(db, monkeypatch):
    """A module whose `train` each test sets."""
    module = types.ModuleType("toy_trainer")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(registry.TRAINERS, "toy", registry.Trainer("toy", "A toy", "toy_trainer:train"))
    return module


def run():
    job = jobs.job_claim(jobs.job_ask("toy").pk)
    jobs.job_run(job)
    return Job.objects.get(pk=job.pk)


def fall_silent():
    Job.objects.update(heard_at=timezone.now() - timedelta(minutes=1))
    tasks.sweep()


def test_requests_merge_while_a_job_waits_and_not_once_it_runs():
    first = jobs.job_ask("toy")
    assert [jobs.job_ask("toy").pk for _ in range(2)] == [first.pk] * 2
    assert jobs.job_claim(first.pk).requests == 3
    assert jobs.job_claim(first.pk) is None
    second = jobs.job_ask("toy")
    assert second.pk != first.pk
    assert jobs.job_claim(second.pk) is None, "two of a name must not run at once"


def test_progress_shows_while_it_runs(toy, client_of):
    auditor, seen = client_of("auditor"), []

    def train(report):
        report(0.4, "Fitting.")
        seen.append(auditor.get(f"/api/jobs/{report.job.pk}").json())
        return jobs.Outcome("Fitted.", {"score": 1})

    toy.train = train
    job = run()
    assert [seen[0][key] for key in ("status", "progress", "message")] == ["running", 0.4, "Fitting."]
    assert (job.status, job.message, job.result) == ("done", "Fitted.", {"score": 1})


@pytest.mark.parametrize(("error", "said"), [(RefusalError("Too few."), "Too few."), (KeyError("x"), "KeyError")])
def test_an_error_fails_the_job_and_says_why(toy, error, said):
    def train(report):
        raise error

    toy.train = train
    job = run()
    assert job.status == "failed"
    assert said in job.message


def test_a_lost_job_is_tried_again_a_few_times():
    job, attempts = jobs.job_ask("toy"), 0
    while jobs.job_claim(job.pk):
        attempts += 1
        tasks.sweep()
        assert Job.objects.get().status == "running"
        fall_silent()
    assert (attempts, Job.objects.get().status) == (jobs.MOST_ATTEMPTS, "failed")


def test_a_lost_job_leaves_its_work_to_one_that_waits():
    jobs.job_claim(jobs.job_ask("toy").pk)
    jobs.job_ask("toy")
    fall_silent()
    assert [job.status for job in jobs.jobs_of("toy")] == ["queued", "failed"]


def test_an_attempt_given_up_for_lost_cannot_end_the_next_one(toy):
    toy.train = lambda report: jobs.Outcome("Late.")
    stale = jobs.job_claim(jobs.job_ask("toy").pk)
    fall_silent()
    jobs.job_claim(stale.pk)
    jobs.job_run(stale)
    assert Job.objects.get().status == "running"


def test_only_the_newest_jobs_are_kept(toy, monkeypatch):
    monkeypatch.setattr(jobs, "KEPT_A_NAME", 2)
    toy.train = lambda report: jobs.Outcome("")
    ran = [run() for _ in range(4)]
    assert list(jobs.jobs_of("toy")) == ran[:1:-1]


@pytest.mark.parametrize(
    ("role", "name", "status"), [("operator", "toy", 202), ("auditor", "toy", 403), ("operator", "x", 422)]
)
def test_who_may_ask_for_what(client_of, role, name, status):
    assert client_of(role).post("/api/jobs", {"name": name}, "application/json").status_code == status
