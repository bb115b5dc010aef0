import pytest

from webapp.ledger.models import Entry
from webapp.stations.models import Station


@pytest.fixture
def post(client_of):
    admin = client_of("administrator")
    return lambda path, **body: admin.post(f"/api{path}", body, "application/json")


@pytest.mark.parametrize(
    ("station", "cause"),
    [
        ({"slug": "Table One"}, "small letters"),
        ({"kind": "cards"}, "dice"),
        ({"source": "/etc/hostname"}, "command line"),
        ({"source": "file:///etc/hostname"}, "not a kind of camera"),
        ({"options": {"game": "craps", "count": 3}}, "2 dice"),
        ({"options": {"cuont": 3}}, "cuont"),
        ({"options": {"region": [[0, 0], [0, 0], [1, 1]]}}, "region"),
    ],
)
def test_a_bad_station_is_refused_with_its_cause(post, station, cause):
    answer = post("/stations", **{"slug": "t1", "kind": "dice"} | station)
    assert (answer.status_code, Station.objects.count()) == (422, 0)
    assert cause in answer.json()["detail"]


def test_saving_a_form_as_it_was_shown_keeps_the_cameras_password(post):
    source = "rtsp://guard:hunter2@127.0.0.1:9/stream"
    shown = post("/stations", slug="t1", kind="dice", source=source).json()["source"]
    post("/stations/t1", name="Renamed", source=shown)
    assert Station.objects.values_list("name", "source").get() == ("Renamed", source)
    assert "hunter2" not in shown + str(list(Entry.objects.values()))


def test_a_change_of_dealer_is_in_the_ledger_and_on_later_rounds(table, post):
    post("/stations/table/shift", dealer="Dealer 2")
    assert Entry.objects.get(type="station.changed").details == {"dealer": {"from": "", "to": "Dealer 2"}}
    assert post("/stations/table/entries", result={"faces": [1, 2]}, reason="x").json()["dealer"] == "Dealer 2"
