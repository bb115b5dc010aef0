"""Signed statements of each chain's length and head, kept outside the database."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from django.utils import timezone
from filelock import FileLock

from webapp.audit.chains import chain_fault
from webapp.audit.offline.signing import EvidenceError, own_fingerprint, sign, unseal
from webapp.audit.snapshot import snapshot
from webapp.home import home, write_private
from webapp.ledger.models import Chain
from webapp.ledger.services import stamp
from webapp.stations.alerts import alert_raise

CHECKPOINT = "checkpoint"
LATEST = "latest.json"


@dataclass
class Checkpoints:
    """What some checkpoints say together. Read them before the snapshot, or a newer one would look like a cut."""

    signer: str
    marks: defaultdict[str, dict[int, dict[str, str]]] = field(default_factory=lambda: defaultdict(dict))
    newest: str | None = None
    faults: list[str] = field(default_factory=list)

    def add(self, name: str, data: bytes) -> None:
        try:
            signed = unseal(data, CHECKPOINT)
            if signed.signer != self.signer:
                raise EvidenceError(f"it was signed by another key, {signed.signer}")
        except EvidenceError as error:
            self.faults.append(f"The checkpoint {name} cannot be used: {error}.")
            return
        at = signed.content["at"]
        self.newest = max(self.newest or at, at)
        for chain, end in signed.content["chains"].items():
            self.marks[chain].setdefault(end["length"], {}).setdefault(end["head"], at)


def folder() -> Path:
    return home() / "checkpoints"


def read_checkpoints(kept: Iterable[tuple[str, bytes]] = (), trusted: str | None = None) -> Checkpoints:
    """The installation's own, and those that were kept elsewhere."""
    checkpoints = Checkpoints(trusted or own_fingerprint())
    for name, data in [*own_files(), *kept]:
        checkpoints.add(name, data)
    return checkpoints


def own_files() -> list[tuple[str, bytes]]:
    return [(path.name, path.read_bytes()) for path in sorted(folder().glob("*.json"))]


def latest_time() -> datetime | None:
    newest = _latest().newest
    return datetime.fromisoformat(newest) if newest else None


def checkpoint_write() -> bytes:
    """Replace the latest checkpoint, and keep each day's first.

    The latest is given up only for a ledger that is seen to continue it. Otherwise a rewritten ledger would be
    signed within the minute, and the proof against it gone.
    """
    folder().mkdir(mode=0o700, exist_ok=True)
    latest = folder() / LATEST
    with FileLock(folder() / ".lock"):
        before = _latest()
        with snapshot():
            chains = {each.name: {"length": each.length, "head": each.head} for each in Chain.objects.exclude(length=0)}
            broken = [chain_fault(name, marks, max(marks)) for name, marks in before.marks.items()]
        now = stamp(timezone.now())
        signed = sign(CHECKPOINT, {"at": now, "chains": chains})
        if fault := next(filter(None, before.faults + broken), None):
            write_private(folder() / f"contradicted-{now.replace(':', '')[:24]}.json", latest.read_bytes())
        if not (daily := folder() / f"{now[:10]}.json").exists():
            write_private(daily, signed)
        write_private(latest, signed)
    if fault:
        alert_raise(None, "tampering", f"The record does not continue its last checkpoint. {fault}")
    return signed


def _latest() -> Checkpoints:
    checkpoints = Checkpoints(own_fingerprint())
    if (path := folder() / LATEST).exists():
        checkpoints.add(LATEST, path.read_bytes())
    return checkpoints
