import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from engine import pictures

URL = "/api/workbench/coins"


@pytest.mark.parametrize(("sample", "name"), [(0, "penny"), (1, "nickel"), (2, "dime"), (3, "quarter")])
def test_a_sample_is_named_with_every_stage_and_the_codebook(client_of, sample, name):
    shown = client_of("auditor").post(URL, {"sample": sample}).json()
    assert f"<b>{name.title()}?</b>" in shown["html"]["summary"]
    assert shown["figures"][f"ln L, {name}"] == "0.0"
    assert shown["html"]["stages"].count("<img") == 7
    assert "Codebook" in shown["html"]["stages"]


def test_the_parameters_reach_the_method(client_of):
    client = client_of("auditor")
    few, many = (client.post(URL, {"edge_share": share, "template": "Turned 90°"}).json() for share in (0.01, 0.03))
    assert int(many["figures"]["Edge pixels"]) == pytest.approx(3 * int(few["figures"]["Edge pixels"]), rel=0.1)


def test_a_blank_picture_says_why_the_stages_end(client_of):
    blank = SimpleUploadedFile("blank.jpg", pictures.encode_jpeg(np.full((60, 80, 3), 90, np.uint8)))
    assert "No coin stands out" in client_of("auditor").post(URL, {"image": blank}).json()["html"]["summary"]
