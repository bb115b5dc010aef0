import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.grey import rendered_roll
from engine import pictures
from webapp.rounds.models import Image, Round

URL = "/api/workbench/dice"


def upload(picture):
    return SimpleUploadedFile("roll.jpg", pictures.encode_jpeg(picture))


@pytest.fixture
def round_id(client_of, table):
    sent = client_of("operator").post("/api/stations/table/rounds", {"image": upload(rendered_roll(1)[0])})
    return sent.json()["id"]


def test_an_upload_is_read_and_not_stored(client_of):
    picture, faces = rendered_roll(1)
    shown = client_of("auditor").post(URL, {"image": upload(picture), "threshold": 150}).json()
    assert (shown["result"]["faces"], shown["chosen"]["threshold"]) == (faces, 150)
    assert not Image.objects.exists()


def test_a_round_is_read_with_its_tables_count(client_of, round_id):
    shown = client_of("auditor").post(URL, {"round": round_id}).json()
    assert (shown["result"]["faces"], shown["chosen"]["count"]) == (rendered_roll(1)[1], 2)


def test_a_withheld_round_stays_hidden(client_of, round_id):
    Round.objects.filter(pk=round_id).update(held=True)
    assert client_of("auditor").post(URL, {"round": round_id}).status_code == 409


def test_a_screen_may_not_use_it(client_of, table):
    assert client_of("screen", "table").post(URL, {"sample": 0}).status_code == 403


@pytest.mark.parametrize("field", [{"omega": "1"}, {"xi": "nan"}, {"kernel": "big"}, {"dark": "Blue dice"}])
def test_a_bad_parameter_is_refused_with_what_is_allowed(client_of, field):
    answer = client_of("auditor").post(URL, field)
    assert (answer.status_code, "must be" in answer.json()["detail"]) == (422, True)
