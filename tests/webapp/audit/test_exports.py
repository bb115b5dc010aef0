import csv
import io
import json
import shutil
import zipfile
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from PIL import Image as Pillow

from webapp.audit import bundle
from webapp.audit.checkpoints import checkpoint_write
from webapp.audit.commands import verify
from webapp.audit.offline.archive import Writer
from webapp.audit.offline.signing import own_fingerprint
from webapp.ledger.models import Chain, Entry
from webapp.rounds import changes
from webapp.rounds.images import image_of_upload
from webapp.rounds.models import Image, Origin, Round
from webapp.rounds.services import round_open
from webapp.stations.services import station_change


def files_of(answer):
    assert answer.status_code == 200, answer.content
    with zipfile.ZipFile(io.BytesIO(answer.getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def check(tmp_path):
    """Packs files, and gives what `verify` makes of them."""

    def check(files, *options):
        with zipfile.ZipFile(tmp_path / "evidence.zip", "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return CliRunner().invoke(verify, [str(tmp_path / "evidence.zip"), *options], catch_exceptions=False)

    return check


@pytest.fixture
def sevens(play, auditor, monkeypatch):
    """A bundle of three rounds that lie between others, on two pages."""
    monkeypatch.setattr(bundle, "PAGE_ROUNDS", 2)
    for faces in ((1, 2), (3, 4), (6, 6), (2, 5), (1, 1), (2, 2)):
        last = play(*faces, picture=(1, 2))
    changes.round_correct(last, 1, {"faces": [1, 6]}, "<i>Misread</i>", actor="ann")
    return files_of(auditor.get("/api/audit/export.zip?total=7"))


def test_csv_has_the_rounds_and_users_text_stays_text(play, auditor, las_vegas):
    station_change("table", dealer="=cmd()", equipment="007", actor="test")
    round = play(1, 2, captured_at=datetime(2026, 3, 15, 9, 30, tzinfo=UTC))
    changes.round_correct(round, 1, {"faces": [1, 3]}, 'Zoë said "3", twice', actor="@ann")
    play(6, 6)
    data = auditor.get("/api/audit/export.csv?day=2026-03-14").getvalue()
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")))) == [
        {
            "round": str(round.pk),
            "station": "table",
            "captured_at": "2026-03-15T09:30:00.000000+00:00",
            "venue_time": "2026-03-15 02:30:00",
            "gaming_day": "2026-03-14",
            "status": "scored",
            "result": "1 3",
            "total": "4",
            "machine_read": "1 2",
            "machine_sure": "yes",
            "origin": "camera",
            "dealer": "'=cmd()",
            "equipment": "'007",
            "changed_by": "'@ann",
            "reason": 'Zoë said "3", twice',
            "model": "test",
        }
    ]
    receipt = Entry.objects.get(type="export.made")
    assert (receipt.actor, receipt.details) == ("token:auditor", {"format": "csv", "search": {"day": "2026-03-14"}})


def test_a_filtered_bundle_verifies_against_its_signer_and_no_other(sevens, check, auditor, tmp_path):
    (tmp_path / "key.pem").write_bytes(auditor.get("/api/audit/key").content)
    for options in ([], ["--key", own_fingerprint().upper()], ["--key", str(tmp_path / "key.pem")]):
        done = check(sevens, *options)
        assert (done.exit_code, own_fingerprint() in done.output) == (0, True)
        assert "Whole: 7 entries, 3 rounds and 3 images agree." in done.output
    done = check(sevens, "--key", "0" * 64)
    assert (done.exit_code, "signed by another key" in done.output) == (1, True)
    assert b"&lt;i&gt;Misread" in sevens["page-2.html"]
    assert b'href="page-2.html"' in sevens["index.html"]
    assert len(sevens["rounds.csv"].splitlines()) == 4


def test_every_file_of_a_bundle_is_covered(sevens, check):
    assert len(sevens) == 9
    for name, data in sevens.items():
        altered = data.replace(b"auditor", b"someone") if name == "manifest.json" else data + b" "
        for files in (sevens | {name: altered}, {other: sevens[other] for other in sevens.keys() - {name}}):
            done = check(files)
            assert (done.exit_code, name in done.output) == (1, True)
    assert "extra.html was added." in check(sevens | {"extra.html": b""}).output


def test_a_bundle_verifies_unpacked_or_packed_again_but_not_cut_short(sevens, check, tmp_path):
    assert check({f"case 12/{name}": data for name, data in sevens.items()} | {"__MACOSX/._x": b""}).exit_code == 0
    shutil.unpack_archive(tmp_path / "evidence.zip", tmp_path / "unpacked")
    assert CliRunner().invoke(verify, [str(tmp_path / "unpacked")]).exit_code == 0
    (tmp_path / "cut.zip").write_bytes((tmp_path / "evidence.zip").read_bytes()[:-200])
    done = CliRunner().invoke(verify, [str(tmp_path / "cut.zip")])
    assert (done.exit_code, "cut short" in done.output) == (1, True)


def test_a_signature_does_not_excuse_a_round_that_its_entries_deny(sevens, check):
    forger, manifest = Writer(), json.loads(sevens.pop("manifest.json"))
    sevens["records/1.jsonl"] = sevens["records/1.jsonl"].replace(b'"summary":"3 4"', b'"summary":"6 6"')
    packed = b"".join(forger.add(name, data) for name, data in sevens.items())
    packed += forger.seal("bundle", {key: manifest[key] for key in ("at", "by", "faults")})
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        assert "was altered (summary)" in check({name: archive.read(name) for name in archive.namelist()}).output


@pytest.mark.parametrize("tampering", ["score", "image", "later entry", "cut"])
def test_exporting_a_tampered_record_does_not_launder_it(play, auditor, check, tampering):
    round, last = play(1, 2, picture=(1, 2)), play(3, 4)
    checkpoint_write()
    if tampering == "score":
        Round.objects.update(summary="6 6")
    elif tampering == "image":
        Image.objects.update(data=b"other")
    elif tampering == "later entry":
        Entry.objects.filter(subject=last.pk).update(actor="eve")
    else:
        Entry.objects.filter(subject=last.pk).delete()
        Chain.objects.filter(name="table").update(length=3, head=Entry.objects.get(chain="table", number=3).hash)
    files = files_of(auditor.get(f"/api/audit/export.zip?round={round.pk}"))
    assert check(files).exit_code == 1
    assert b"The record was not whole" in files["index.html"]


def test_a_withheld_round_gives_away_no_image(play, auditor, check):
    play(held=True, picture=(1, 2))
    files = files_of(auditor.get("/api/audit/export.zip"))
    assert files.keys() == {"rounds.csv", "index.html", "records/1.jsonl", "manifest.json"}
    assert check(files).exit_code == 0


def test_a_picture_that_browsers_cannot_show_comes_untouched_and_as_a_jpeg(table, auditor):
    Pillow.new("RGB", (64, 48)).save(tiff := io.BytesIO(), "TIFF")
    round = round_open(table, Origin.UPLOAD, [image_of_upload(tiff.getvalue())])
    files = files_of(auditor.get("/api/audit/export.zip"))
    assert files[f"images/{round.pk}-0.tiff"] == tiff.getvalue()
    assert files[f"views/{round.pk}-0.jpeg"].startswith(b"\xff\xd8")
    assert f'href="views/{round.pk}-0.jpeg"'.encode() in files["index.html"]


def test_a_refused_export_is_not_recorded_and_long_answers_are_limited(play, auditor):
    assert auditor.get("/api/audit/export.zip").status_code == 422
    assert not Entry.objects.filter(type="export.made").exists()
    *running, refused = (auditor.get("/api/audit/export.csv") for _ in range(5))
    assert refused.status_code == 409
    assert all(answer.getvalue() for answer in running)
    assert auditor.get("/api/audit/export.csv").getvalue()
