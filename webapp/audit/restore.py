"""Puts a backup into a stopped installation. Whatever was there is moved aside, never deleted."""

import json
import os
import shutil
import tempfile
from itertools import islice
from pathlib import Path

from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from webapp.audit import backup, checkpoints
from webapp.audit.files import write_new
from webapp.audit.offline.archive import Archive, open_archive
from webapp.audit.offline.bundles import BACKUP
from webapp.audit.offline.signing import key_path
from webapp.errors import ConflictError, RefusalError
from webapp.home import home, write_private
from webapp.ledger import services as ledger
from webapp.ledger.models import SYSTEM, Entry
from webapp.store import open_store, sole_use


def restore(path: Path, *, replace: bool, trusted: str | None, actor: str) -> Path | None:
    """Gives the folder to which the earlier installation was moved, if there was one."""
    with sole_use(), open_archive(path, BACKUP) as archive:
        _check_backup(archive, trusted)
        if (in_use := _holds_a_record()) and not replace:
            raise ConflictError("This installation already holds a record. Add --replace to move it aside.")
        aside = None
        if in_use or checkpoints.folder().exists() or key_path().exists():
            aside = Path(tempfile.mkdtemp(prefix=f"replaced-{timezone.now():%Y-%m-%d}-", dir=home()))
            _keep_present(aside, database=in_use, actor=actor)
        with connection.constraint_checks_disabled(), transaction.atomic():
            _load_database(archive)
            data = {"made_at": archive.manifest["at"], "signer": archive.signer, "replaced": in_use}
            ledger.append(SYSTEM, "backup.restored", data, actor=actor)
            _load_files(archive)
        checkpoints.checkpoint_write()
        return aside


def _check_backup(archive: Archive, trusted: str | None) -> None:
    if trusted not in (None, archive.signer):
        raise RefusalError(f"The backup was signed by another key, {archive.signer}.")
    if fault := next(archive.faults(), None):
        raise RefusalError(f"The backup is damaged: {fault}")
    if not _migrations(archive) <= MigrationExecutor(None).loader.graph.nodes.keys():
        raise RefusalError("The backup was made by a newer Tablewatch. Upgrade this one first.")
    named = os.environ.get("TABLEWATCH_SIGNING_KEY")
    if named and key_path().exists() and key_path().read_bytes() != _read(archive, backup.SIGNING_KEY):
        raise RefusalError("TABLEWATCH_SIGNING_KEY names another key than the backup's. Let it name a new file.")


def _holds_a_record() -> bool:
    try:
        return Entry._meta.db_table in connection.introspection.table_names() and Entry.objects.exists()
    except DatabaseError:
        return True  # A damaged one.


def _keep_present(aside: Path, *, database: bool, actor: str) -> None:
    for file in filter(Path.exists, (key_path(), home() / backup.SECRET)):
        shutil.copy(file, aside)
    if checkpoints.folder().exists():
        shutil.copytree(checkpoints.folder(), aside / backup.CHECKPOINTS)
    if database and connection.vendor == "sqlite":
        # As files, which works even when they are too damaged to read.
        connection.close()
        store = Path(connection.settings_dict["NAME"])
        for file in store.parent.glob(f"{store.name}*"):
            file.rename(aside / file.name)
    elif database:
        open_store()
        write_new(aside / "backup.zip", backup.backup_chunks(actor=actor))


def _load_database(archive: Archive) -> None:
    """The tables are built as they were when the backup was made, filled, and only then brought up to date."""
    with connection.schema_editor() as editor:
        ours = {*connection.introspection.django_table_names(), MigrationRecorder.Migration._meta.db_table}
        for table in ours & set(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    then = [step for step in plan if (step[0].app_label, step[0].name) in _migrations(archive)]
    models = backup.tables(executor.migrate([], plan=then).apps)
    for model in models:
        if backup.file_of(model) in archive.hashes:
            _load_table(archive, model)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    connection.check_constraints()
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


def _load_table(archive: Archive, model: type[Model]) -> None:
    """In plain SQL, since saving a model would set its automatic fields anew."""
    database = connections["default"]  # The thread's own, which is much quicker to reach than through the proxy.
    quote, by_name = database.ops.quote_name, {field.attname: field for field in backup.columns(model)}
    with archive.open(backup.file_of(model)) as file, database.cursor() as cursor:
        rows = map(json.loads, file)
        fields = [by_name[name] for name in next(rows)]
        table, names = quote(model._meta.db_table), ", ".join(quote(str(field.column)) for field in fields)
        cursor.execute(f"DELETE FROM {table}")
        while batch := list(islice(rows, backup.rows_at_once(model))):
            cells = (zip(fields, row, strict=True) for row in batch)
            values = [[field.get_db_prep_save(field.to_python(cell), database) for field, cell in row] for row in cells]
            cursor.executemany(f"INSERT INTO {table} ({names}) VALUES ({', '.join(['%s'] * len(fields))})", values)


def _load_files(archive: Archive) -> None:
    write_private(home() / backup.SECRET, _read(archive, backup.SECRET))
    if not (os.environ.get("TABLEWATCH_SIGNING_KEY") and key_path().exists()):
        write_private(key_path(), _read(archive, backup.SIGNING_KEY))
    checkpoints.folder().mkdir(mode=0o700, exist_ok=True)
    for earlier in checkpoints.folder().glob("*.json"):
        earlier.unlink()
    for name in archive.hashes:
        if name.startswith(backup.CHECKPOINTS):
            write_private(checkpoints.folder() / Path(name).name, _read(archive, name))


def _migrations(archive: Archive) -> set[tuple[str, str]]:
    return {(app, name) for app, name in archive.manifest["migrations"]}


def _read(archive: Archive, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read()
