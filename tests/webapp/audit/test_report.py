import html
import re
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM
from webapp.rounds import changes
from webapp.stations.leases import camera_report
from webapp.stations.services import station_change

NOON = datetime(2026, 3, 14, 19, tzinfo=UTC)


def test_a_shift_adds_up_and_each_number_leads_to_its_rounds(play, table, auditor, las_vegas):
    rounds = []
    for dealer, dice, minutes in (
        ("", "A", [0]),
        ("Ann", "A", [1, 2, 3]),
        ("Bo & co", "B", [4, 6]),
        ("Ann", "B", [50, 51]),
    ):
        station_change("table", dealer=dealer, equipment=dice, actor="test")
        rounds += [play(1, 2, sure=minute != 51, captured_at=NOON + timedelta(minutes=minute)) for minute in minutes]
    play(1, 2, captured_at=NOON + timedelta(days=1))
    changes.round_correct(rounds[1], 1, {"faces": [3, 3]}, "Misread", actor="ann")
    changes.round_void(rounds[1], 2, "No roll", actor="ann")
    changes.round_enter(table, {"faces": [3, 3]}, "Missed", actor="ann", before=rounds[7])

    (report,) = auditor.get("/api/audit/report?day=2026-03-14").json()["tables"]
    columns = ("rounds", "pace", "voids", "corrections", "by_hand", "in_review")
    lines = [report["whole"], *report["dealers"], *report["dice_sets"]]
    assert {line["name"]: [line[column] for column in columns] for line in lines} == {
        "Table": [9, 60, 1, 1, 1, 1],
        "(none)": [1, None, 0, 0, 0, 0],
        "Ann": [6, 80, 1, 1, 1, 1],
        "Bo & co": [2, 30, 0, 0, 0, 0],
        "A": [4, 60, 1, 1, 0, 0],
        "B": [5, 60, 0, 0, 1, 1],
    }
    links = re.findall(r'<td><a href="/audit\?(.*?)">(\d+)<', auditor.get("/audit/report?day=2026-03-14").text)
    counts = [(query, int(number)) for query, number in links if int(number) < 30]
    assert len(counts) == 18
    for query, number in counts:
        assert auditor.get(f"/api/audit/rounds?{html.unescape(query)}").json()["count"] == number


def test_outages_are_listed_whole_even_if_they_began_before_the_shift(table, auditor):
    for hours, online in ((-9, False), (-8, True), (-2, False), (1, True), (3, False), (9, True), (10, False)):
        with patch("django.utils.timezone.now", return_value=NOON + timedelta(hours=hours)):
            camera_report("table", online=online, why="" if online else "Unplugged.")
    away = {"since": ledger.stamp(NOON), "until": ledger.stamp(NOON + timedelta(hours=1)), "why": "No database."}
    ledger.append(SYSTEM, "outage.database", away)
    shift = {"since": NOON, "until": NOON + timedelta(hours=8)}
    report = auditor.get("/api/audit/report", shift).json()
    assert [(each["since"][8:13], each["until"][8:13]) for each in report["tables"][0]["outages"]] == [
        ("14T17", "14T20"),
        ("14T22", "15T04"),
    ]
    assert [each["why"] for each in report["outages"]] == ["No database."]
    assert auditor.get("/audit/report", shift).text.count("Unplugged.") == 2
    assert auditor.get("/api/audit/report").json()["tables"][0]["outages"][0]["until"] is None


def test_a_report_of_years_is_refused(auditor):
    assert "at most 32 days" in auditor.get("/audit/report?since=2001-01-01").text
