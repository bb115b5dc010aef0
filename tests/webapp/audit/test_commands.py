"""The commands as users run them, beside real servers."""

import json
import sqlite3
import stat
import threading
import zipfile
from contextlib import closing

import pytest

from tests.support.dice import roll_jpeg
from tests.support.installation import Installation
from tests.support.services import scaled_out
from webapp.audit.offline.archive import Writer
from webapp.audit.restore import restore
from webapp.errors import RefusalError


def whole(site, *options):
    done = site.run("verify", *options, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def kept_busy(site, work):
    """Does the work while rounds are entered without a pause."""
    stop = threading.Event()

    def enter():
        while not stop.wait(0.05):
            site.post("/stations/busy/entries", result={"faces": [1, 2]}, reason="Camera down")

    (thread := threading.Thread(target=enter)).start()
    try:
        return work()
    finally:
        stop.set()
        thread.join()


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A stopped SQLite installation. Its `backup` was made while it was busy."""
    with Installation(tmp_path_factory.mktemp("source")) as site:
        site.station("table", count=2)
        site.station("busy", count=2)
        site.picture = roll_jpeg([2, 5])
        round = site.upload("table", site.picture)
        site.round = site.post(f"/rounds/{round['id']}/void", version=round["version"], reason="No roll, says Zoë")
        site.backup = tmp_path_factory.mktemp("kept") / "backup.zip"
        kept_busy(site, lambda: site.run("backup", site.backup))
        site.refusal = site.run("restore", site.backup, "--replace", check=False)
        site.fingerprint = json.loads(site.admin.post("/api/audit/verify", json={}).text.splitlines()[-1])["signer"]
    return site


def test_a_running_server_is_not_restored_over_and_signs_its_last_entry_as_it_stops(source):
    assert (source.refusal.returncode, "Stop it first" in source.refusal.stderr) == (1, True)
    with closing(sqlite3.connect(source.home / "tablewatch.sqlite3")) as database:
        lengths = dict(database.execute("SELECT name, length FROM ledger_chain"))
    signed = json.loads((source.home / "checkpoints/latest.json").read_text())
    assert {name: end["length"] for name, end in signed["chains"].items()} == lengths
    assert [stat.S_IMODE(file.stat().st_mode) for file in (source.backup, source.home / "signing.key")] == [0o600] * 2


def test_an_export_is_verified_with_no_installation_and_makes_none(source, tmp_path):
    source.run("export", tmp_path / "Evidence.ZIP", "--station", "table", "--status", "void")
    elsewhere = Installation(tmp_path / "elsewhere")
    elsewhere.home.rmdir()
    assert "1 rounds and 1 images" in whole(elsewhere, tmp_path / "Evidence.ZIP", "--key", source.fingerprint)
    assert "every file" in whole(elsewhere, source.backup)
    assert not elsewhere.home.exists()


def test_a_restore_refuses_a_damaged_backup_and_an_installation_in_use(source, table, tmp_path):
    with zipfile.ZipFile(source.backup) as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(b"No roll", b"No role"))
    with pytest.raises(RefusalError, match="damaged: tables/ledger"):
        restore(tmp_path / "bad.zip", replace=True, trusted=None, actor="test")
    with pytest.raises(RefusalError, match="another key"):
        restore(source.backup, replace=True, trusted="0" * 64, actor="test")
    with pytest.raises(RefusalError, match="--replace"):
        restore(source.backup, replace=False, trusted=None, actor="test")


def test_a_restore_keeps_even_a_ruined_database_and_takes_an_older_backup(source, tmp_path):
    site = Installation(tmp_path / "site")
    (site.home / "tablewatch.sqlite3").write_bytes(ruin := b"What a failing disk left. " * 500)
    with zipfile.ZipFile(source.backup) as good:
        files = {name: good.read(name) for name in good.namelist()}
    # As a release from before the `operations` app would have written it.
    older, manifest = Writer(), json.loads(files.pop("manifest.json"))
    about = {"at": manifest["at"], "migrations": [each for each in manifest["migrations"] if each[0] != "operations"]}
    (tmp_path / "older.zip").write_bytes(
        b"".join([*map(older.add, files, files.values()), older.seal("backup", about)])
    )
    assert source.fingerprint in site.run("restore", tmp_path / "older.zip", "--replace").stdout
    assert [file.read_bytes() for file in site.home.glob("replaced-*/tablewatch.sqlite3")] == [ruin]
    assert stat.S_IMODE((site.home / "tablewatch.sqlite3").stat().st_mode) == 0o600

    with closing(sqlite3.connect(site.home / "tablewatch.sqlite3")) as database, database:
        database.execute("UPDATE rounds_round SET summary = '6 6' WHERE id = ?", [source.round["id"]])
    done = site.run("verify", "--checkpoint", source.home / "checkpoints/latest.json", check=False)
    assert done.returncode == 1
    assert f"Round {source.round['id']} was altered (summary)" in done.stdout
    assert "busy was cut short" in done.stdout


def test_a_sqlite_backup_lives_on_in_postgresql(source, tmp_path):
    with scaled_out() as services:
        site = Installation(tmp_path / "site", **services.env)
        site.run("restore", source.backup, "--key", source.fingerprint)
        with site:
            site._admin = site.client(source.admin.headers["Authorization"].removeprefix("Bearer "))
            id = source.round["id"]
            assert site.get("/audit/rounds?face=5&changed_by=token:admin&status=void")["items"] == [source.round]
            assert site.admin.get(f"/api/rounds/{id}/images/0").content == source.picture
            assert site.get("/audit/events?type=backup")["items"][0]["type"] == "backup.restored"
            assert site.get("/audit/report?station=table")["tables"][0]["whole"]["voids"] == 1
            assert site.get("/audit/reread?station=table")["read"] == 1
            checks = kept_busy(site, lambda: [site.admin.post("/api/audit/verify", json={}).text for _ in range(8)])
            assert [json.loads(check.splitlines()[-1])["faults"] for check in checks] == [[]] * 8
            (tmp_path / "evidence.zip").write_bytes(site.admin.get("/api/audit/export.zip").content)
            whole(site, tmp_path / "evidence.zip", "--key", source.fingerprint)
        site.run("restore", source.backup, "--replace")
    with zipfile.ZipFile(next(site.home.glob("replaced-*/backup.zip"))) as replaced:
        assert b"export.made" in replaced.read("tables/ledger.entry.jsonl")
