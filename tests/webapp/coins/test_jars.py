import pytest

from webapp.rounds.models import Origin
from webapp.rounds.services import round_close, round_open
from webapp.stations.kinds import Reading
from webapp.stations.services import station_add

CENTS = {"p": ("penny", 1), "n": ("nickel", 5), "d": ("dime", 10), "q": ("quarter", 25), "o": ("other", 0)}


@pytest.fixture
def tray(db):
    station = station_add("tray", "coins", actor="test")

    def show(letters, origin=Origin.CAMERA):
        """A capital letter is a coin in doubt."""
        coins = [
            dict(zip(("name", "cents"), CENTS[each.lower()], strict=True), sure=each.islower()) for each in letters
        ]
        round = round_open(station, origin)
        round_close(round, Reading({"coins": coins, "currency": "$", "sure": letters == letters.lower()}, "test"))
        return round

    return show


@pytest.fixture
def post(client_of):
    boss = client_of("operator")

    def post(path, **body):
        return boss.post(f"/api{path}", body, "application/json")

    post.jar = lambda: boss.get("/api/stations/tray/jar").json()
    post.act = lambda round, action: post("/stations/tray/jar", round=round.pk, action=action)
    post.page = lambda: boss.get("/stations/tray").text
    return post


def test_a_tray_replaces_its_batch_until_it_is_emptied(tray, post):
    totals = [tray(letters) and post.jar()["cents"] for letters in ("qq", "qqd", "", "n", "np", "")]
    assert totals == [50, 60, 60, 65, 66, 66]
    assert [batch["queried"] for batch in post.jar()["batches"]] == [None, None]


def test_undo_takes_out_one_whole_batch(tray, post):
    *_, last = (tray(letters) for letters in ("q", "", "d", "dd"))
    assert post.act(last, "undo").json()["cents"] == 25


@pytest.mark.parametrize(
    ("action", "on_earlier", "cents"), [("keep", True, 60), ("batch", True, 85), ("agreed", False, 25)]
)
def test_a_tray_emptied_in_stages_is_queried_until_a_person_decides(tray, post, action, on_earlier, cents):
    full, half, emptied = tray("qqd"), tray("q"), tray("")
    assert post.jar()["batches"][0]["queried"] == full.pk
    assert post.act(emptied, "jar").status_code == 409
    jar = post.act(full if on_earlier else half, action).json()
    assert (jar["cents"], any(batch["queried"] for batch in jar["batches"])) == (cents, False)
    assert post.act(emptied, "jar").json() == {"cents": 0, "counts": {}, "batches": []}


def test_a_second_photograph_is_never_silently_added_or_dropped(tray, post):
    first, _ = tray("q", Origin.UPLOAD), tray("qq", Origin.UPLOAD)
    jar = post.jar()
    assert (jar["cents"], jar["batches"][0]["queried"]) == (50, first.pk)


def test_doubt_stays_out_of_the_total_until_each_coin_is_named(tray, post):
    round = tray("qqDNo")
    assert "$0.50</span>, 2 to check, 1 not counted" in post.page()

    def correct(**result):
        return post(f"/rounds/{round.pk}/correct", version=round.version, reason="Seen", result=result)

    assert "1 still to check" in correct(names={"2": "penny"}).json()["detail"]
    assert "no coin called" in correct(names={"2": "penny", "3": "doubloon"}).json()["detail"]
    assert correct(names={"2": "penny", "3": "nickel"}, missed={"dime": 2}).json()["result"]["cents"] == 76
    assert post.jar()["counts"] == {"quarter": 2, "penny": 1, "nickel": 1, "dime": 2, "not counted": 1}


def test_confirming_counts_the_guesses(tray, post):
    round = tray("qD")
    post(f"/rounds/{round.pk}/confirm", version=round.version)
    assert post.jar()["cents"] == 35
