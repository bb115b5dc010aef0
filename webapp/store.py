"""Opens an installation: its folder, its secret and an up-to-date database."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from webapp.errors import ConflictError, RefusalError
from webapp.home import home, write_private

RUNNING = "tablewatch-running"
"""The name under which `serve`, `worker` and `capture` connect to PostgreSQL."""

MIGRATION_LOCK = int.from_bytes(b"tablewch")
SCHEMES = {"DATABASE_URL": ("postgres://", "postgresql://"), "REDIS_URL": ("redis://", "rediss://")}


def configure() -> None:
    """Make the folder and start Django, leaving the database untouched."""
    for name, schemes in SCHEMES.items():
        if (url := os.environ.get(name)) and not url.startswith(schemes):
            raise RefusalError(f"{name} must start with {' or '.join(schemes)}, or be unset.")
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home() / "prepare.lock"):
            if not (secret := home() / "secret.key").exists():
                write_private(secret, secrets.token_urlsafe(50).encode())
    except OSError as error:
        raise RefusalError(f"Cannot use {home()}: {error.strerror}. Check TABLEWATCH_HOME.") from None
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.site.settings"
    django.setup()


def open_store() -> None:
    # The database holds camera passwords, and the folder may have been made by someone else with wider rights.
    umask = os.umask(0o077)
    configure()
    try:
        with _turn_to_migrate():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except OperationalError as error:
        advice = "Check the disk" if connection.vendor == "sqlite" else "Check DATABASE_URL, and that PostgreSQL runs"
        raise RefusalError(f"Cannot open the database: {str(error).splitlines()[0]}. {advice}.") from None
    os.umask(umask)


@contextmanager
def sole_use() -> Iterator[None]:
    """Have the installation to oneself, as a one-process server and `restore` must. Call `configure` first."""
    if connection.vendor == "postgresql" and _ask(
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s", RUNNING
    ):
        raise ConflictError("A serve, worker or capture process is using this database. Stop them all first.")
    try:
        held = FileLock(home() / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise ConflictError(f"Another server is using {home()}. Stop it first.") from None
    with held:
        yield


@contextmanager
def _turn_to_migrate() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(home() / "prepare.lock"):
            yield
    else:
        _ask("SELECT pg_advisory_lock(%s)", MIGRATION_LOCK)
        yield
        _ask("SELECT pg_advisory_unlock(%s)", MIGRATION_LOCK)


def _ask(sql: str, value: str | int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(sql, [value])
        return cursor.fetchone() is not None
