"""The real child process, on the tests' own database file."""

from dataclasses import replace
from datetime import timedelta

import psutil
import pytest
from django.db import connection

from tests.support.installation import eventually
from webapp.learning import child, jobs, registry, tasks
from webapp.learning.models import Job

JOB = "gmm.update"


def children(pid=None):
    return [p for p in psutil.Process(pid).children() if p.status() != "zombie" and child.__name__ in p.cmdline()]


@pytest.fixture
def own_child(transactional_db, monkeypatch, tmp_path):
    (tmp_path / "tablewatch.sqlite3").symlink_to(connection.settings_dict["NAME"])
    monkeypatch.setenv("TABLEWATCH_HOME", str(tmp_path))
    monkeypatch.setattr(tasks, "child", child.Child())
    yield
    tasks.child.close()


def test_a_job_outlives_its_process_which_then_ends_when_idle(own_child, monkeypatch):
    def start_and_die(start=child._start):
        process = start()
        process.kill()
        return process

    job = jobs.job_ask(JOB)
    with monkeypatch.context() as patch:
        patch.setattr(child, "_start", start_and_die)
        tasks.train(job.pk)
    assert Job.objects.get().status == "queued"
    monkeypatch.setattr(child, "IDLE_S", 0.1)
    tasks.train(job.pk)
    assert Job.objects.values_list("status", "attempts").get() == ("done", 2)
    eventually(lambda: not children())


def test_a_job_is_stopped_at_its_time_limit(own_child, monkeypatch):
    monkeypatch.setitem(registry.TRAINERS, JOB, replace(registry.TRAINERS[JOB], time_limit=timedelta(0)))
    monkeypatch.setattr(child, "BEAT_S", 0)
    tasks.train(jobs.job_ask(JOB).pk)
    assert "time limit" in Job.objects.get(status="failed").message
    assert not children()


def test_a_server_runs_a_job_in_a_niced_child(server):
    job = server.post("/jobs", name=JOB)
    eventually(lambda: server.get(f"/jobs/{job['id']}")["status"] == "done")
    assert [process.nice() for process in children(server.process.pid)] == [child.NICENESS]
