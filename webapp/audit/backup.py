"""Copies a running installation into one signed file that any of its databases can take in."""

import base64
import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import BinaryField, Field, Model
from django.utils import timezone

from webapp.audit.checkpoints import own_files
from webapp.audit.offline.archive import Writer
from webapp.audit.offline.bundles import BACKUP
from webapp.audit.offline.signing import key_path, own_key
from webapp.audit.snapshot import snapshot
from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM

SECRET, SIGNING_KEY, CHECKPOINTS = "secret.key", "signing.key", "checkpoints/"
LEFT_OUT = {"sessions.session", "stations.lease", "operations.process"}
"""Who was signed in, and what was running, is no longer so after a restore."""


def backup_chunks(*, actor: str) -> Iterator[bytes]:
    archive = Writer()
    own_key()
    yield archive.add(SIGNING_KEY, key_path().read_bytes())
    yield archive.add(SECRET, settings.SECRET_KEY.encode())
    # Before the snapshot, so that none is newer than the ledger beside it.
    for name, data in own_files():
        yield archive.add(CHECKPOINTS + name, data)
    ledger.append(SYSTEM, "backup.started", {}, actor=actor)
    with snapshot():
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        at = ledger.stamp(timezone.now())
        for model in tables(apps):
            if model._meta.label_lower not in LEFT_OUT:
                yield from archive.stream(file_of(model), _lines(model))
    yield archive.seal(BACKUP, {"at": at, "by": actor, "migrations": migrations})


def tables(registry: Apps) -> list[type[Model]]:
    return [model for model in registry.get_models(include_auto_created=True) if not model._meta.proxy]


def columns(model: type[Model]) -> "list[Field[Any, Any]]":
    return [field for field in model._meta.local_fields if field.concrete]


def file_of(model: type[Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def rows_at_once(model: type[Model]) -> int:
    return 4 if any(isinstance(field, BinaryField) for field in columns(model)) else 1000


def _lines(model: type[Model]) -> Iterator[bytes]:
    """The fields' names, then each row. Django's own serializer would cut times to the millisecond."""
    names, encode = [field.attname for field in columns(model)], json.JSONEncoder(default=_as_text).encode
    yield f"{encode(names)}\n".encode()
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(rows_at_once(model))
    while batch := list(islice(rows, rows_at_once(model))):
        yield "".join(f"{encode(row)}\n" for row in batch).encode()


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
