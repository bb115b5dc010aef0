import threading
import time
from datetime import timedelta
from types import SimpleNamespace

from click.testing import CliRunner
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from tests.support.dice import roll_jpeg
from tests.support.installation import eventually
from webapp import background, health
from webapp.ledger.models import Entry
from webapp.operations.commands import doctor
from webapp.operations.outages import outage_record
from webapp.operations.pulse import Pulse
from webapp.operations.status import examine
from webapp.rounds.services import round_open
from webapp.stations.alerts import open_alerts
from webapp.stations.services import station_add


def test_the_doctor_and_the_page_name_each_fault_and_its_remedy_but_no_password(table, client_of):
    station_add("dark", "dice", source="rtsp://guard:hunter2@127.0.0.1/x", actor="test")
    round_open(table, "upload", captured_at=timezone.now() - timedelta(minutes=1))
    done = CliRunner().invoke(doctor)
    assert done.exit_code == 1
    for text in (done.output, client_of("auditor").get("/status").text):
        assert all(words in text for words in ("No process runs this camera", "tablewatch serve", "The oldest is"))
        assert "hunter2" not in text


def test_a_low_disk_raises_one_alert(db, settings):
    pulse = Pulse(["web"])
    pulse.beat()
    assert not open_alerts()
    settings.LEAST_FREE_BYTES = 2**60
    pulse.beat()
    pulse.beat()
    assert [alert.type for alert in open_alerts()] == ["disk"]
    assert "fault" in [finding.level for finding in examine()["Storage"]]


def test_a_broken_check_is_a_fault_and_hides_no_other(db, monkeypatch):
    examine()
    monkeypatch.setattr(health, "checks", [("Robot", lambda: 1 / 0), *health.checks])
    topics = examine()
    assert (topics["Robot"][0].level, topics["Storage"][0].level) == ("fault", "ok")


def test_an_outage_that_every_process_saw_is_recorded_once(db):
    since = timezone.now()
    for _ in range(3):
        outage_record("redis", since, "Away.")
    outage_record("redis", timezone.now(), "Away again.")
    assert [entry.details["why"] for entry in Entry.objects.filter(type="outage.redis")] == ["Away.", "Away again."]


def test_metrics_need_a_token_and_count_what_waits(table, client_of):
    round_open(table, "upload")
    assert Client().get("/metrics").status_code == 401
    families = text_string_to_metric_families(client_of("auditor").get("/metrics").text)
    samples = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert samples["tablewatch_rounds_pending", "table"] == 1
    assert samples["tablewatch_ledger_entries_total", "table"] == 2
    assert samples["tablewatch_processes", "scoring"] == 0


def test_the_log_follows_a_round_by_its_id(server):
    server.station("logged", count=2)
    mark = f"round={server.upload('logged', roll_jpeg([1, 2]))['id']} station=logged"
    eventually(lambda: f"{mark} came by upload" in server.log and f"{mark} is " in server.log)


def test_a_chore_runs_once_a_period_however_many_try_and_when_the_clock_steps_back(monkeypatch):
    runs, now, stopping = [], [7200], threading.Event()
    monkeypatch.setattr(background, "time", SimpleNamespace(time=lambda: now[0]))
    monkeypatch.setattr(background, "TICK_S", 0.001)
    periods = {lambda: runs.append(now[0]): 60}
    threads = [threading.Thread(target=background.run_chores, args=[stopping, periods]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for now[0] in (7200, 7260, 3600):
        eventually(lambda: now[0] in runs)
        time.sleep(0.02)
    stopping.set()
    assert runs == [7200, 7260, 3600]
