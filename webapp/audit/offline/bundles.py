"""Checks an evidence bundle, or the files of a backup."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from webapp.audit.offline.archive import Archive, open_archive
from webapp.audit.offline.findings import Findings
from webapp.audit.offline.rounds import round_faults
from webapp.audit.offline.signing import EvidenceError
from webapp.ledger.hashing import entry_hash

BUNDLE, BACKUP = "bundle", "backup"
RECORDS = "records/"


def verify_export(path: Path, trusted: str | None) -> tuple[Findings, dict[str, Any]]:
    """The findings, and the manifest if it could be read."""
    findings = Findings()
    try:
        with open_archive(path, BUNDLE, BACKUP) as archive:
            findings.signer = archive.signer
            if trusted not in (None, archive.signer):
                findings.note([f"It was signed by another key than the trusted one, {trusted}."])
            findings.note(archive.faults())
            if not findings.faults and archive.manifest["kind"] == BUNDLE:
                findings.note(f"When it was exported: {fault}" for fault in archive.manifest["faults"])
                for record in _records(archive):
                    findings.note(record_faults(record, archive.hashes))
                    findings.rounds += 1
                    findings.entries += len(record["entries"])
                    findings.images += sum(image["file"] is not None for image in record["images"])
            return findings, archive.manifest
    except EvidenceError as error:
        findings.note([error.message])
    except (ValueError, KeyError, TypeError, AttributeError):
        findings.note(["It is signed, but its contents are not in Tablewatch's format."])
    return findings, {}


def record_faults(record: dict[str, Any], hashes: dict[str, str]) -> Iterator[str]:
    """`hashes` are those of the bundle's files."""
    id, entries = record["id"], record["entries"]
    for entry in entries:
        if entry["hash"] != entry_hash(**{key: entry[key] for key in entry.keys() - {"hash"}} | {"subject": id}):
            yield f"Entry {entry['number']} of {entry['chain']} was altered."
    told = [(entry["chain"], entry["number"], entry["type"], entry["data"]) for entry in entries]
    images = [image | {"found": image["file"] and hashes[image["file"]]} for image in record["images"]]
    yield from round_faults(id, record["round"], told, images)


def _records(archive: Archive) -> Iterator[dict[str, Any]]:
    for name in archive.hashes:
        if name.startswith(RECORDS):
            with archive.open(name) as file:
                yield from map(json.loads, file)
