import pytest

from tests.support.rounds import rolled
from webapp.ledger.models import Entry
from webapp.rounds.models import Round
from webapp.stations.venue import venue_change


@pytest.fixture
def boss(client_of):
    return client_of("operator", name="boss")


def act(client, round, action, **body):
    version = body.pop("version", Round.objects.get(pk=round.pk).version)
    return client.post(f"/api/rounds/{round.pk}/{action}", {"version": version} | body, "application/json")


def test_a_correction_keeps_the_machines_reading_and_says_who_and_why(table, boss):
    round = rolled(table, 2, 3, sure=False)
    answer = act(boss, round, "correct", result={"faces": [5, 2]}, reason="Glare").json()
    assert (answer["status"], answer["result"]["faces"], answer["reading"]["faces"]) == ("scored", [2, 5], [2, 3])
    entry = Entry.objects.filter(subject=round.pk).latest("number")
    assert (entry.type, entry.actor) == ("round.corrected", "token:boss")
    assert (entry.details["before"], entry.details["summary"], entry.details["reason"]) == ("2 3", "2 5", "Glare")


@pytest.mark.parametrize(
    ("faces", "reason", "cause"),
    [
        ([1, 7], "x", "less than or equal to 6"),
        ([1, 2, 3], "x", "2 dice"),
        ("12", "x", "list"),
        ([1, 2], " ", "reason"),
    ],
)
def test_a_bad_correction_changes_nothing(table, boss, faces, reason, cause):
    round = rolled(table, 2, 3)
    answer = act(boss, round, "correct", result={"faces": faces}, reason=reason)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)
    assert Round.objects.get().shown() == round.shown()


def test_a_guess_with_the_wrong_number_of_dice_cannot_be_confirmed(table, boss):
    assert act(boss, rolled(table, 4, sure=False), "confirm").status_code == 422


def test_the_second_of_two_people_is_told_to_look_again(table, boss, client_of):
    round = rolled(table, 2, 3, sure=False)
    assert act(boss, round, "void", reason="Cocked", version=round.version).status_code == 200
    late = act(client_of("operator"), round, "correct", result={"faces": [1, 1]}, reason="x", version=round.version)
    assert (late.status_code, "token:boss changed" in late.json()["detail"]) == (409, True)
    assert Round.objects.get().status == "void"


def test_with_a_second_person_nothing_stands_until_someone_else_approves(table, boss, client_of):
    venue_change(second_person=True, actor="test")
    round, other = rolled(table, 2, 3), client_of("operator", name="other")
    assert act(boss, round, "correct", result={"faces": [6, 6]}, reason="Misread").json()["result"]["faces"] == [2, 3]
    assert [each["id"] for each in boss.get("/api/review").json()["items"]] == [round.pk]
    assert act(boss, round, "approve").status_code == 409
    assert act(boss, round, "void", reason="Another try").status_code == 409

    answer = act(other, round, "approve").json()
    assert (answer["result"]["faces"], answer["changed_by"], answer["proposal"]) == ([6, 6], "token:boss", None)

    act(boss, round, "void", reason="Cocked")
    assert act(other, round, "reject").json()["status"] == "scored"
    assert boss.get("/api/review").json()["count"] == 0


def test_a_hand_entry_cannot_slip_past_the_second_person(table, boss):
    venue_change(second_person=True, actor="test")
    entry = {"result": {"faces": [6, 6]}, "reason": "Camera down"}
    answer = boss.post("/api/stations/table/entries", entry, "application/json").json()
    assert (answer["origin"], answer["status"], answer["result"]) == ("hand", "review", None)
    round = Round.objects.get()
    assert act(boss, round, "confirm").status_code == 409
    act(boss, round, "reject")
    assert act(boss, round, "confirm").status_code == 409


def test_a_refused_hand_entry_leaves_no_round(table, boss):
    answer = boss.post("/api/stations/table/entries", {"result": {"faces": [6]}, "reason": "x"}, "application/json")
    assert (answer.status_code, Round.objects.count()) == (422, 0)
