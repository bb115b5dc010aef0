"""Opens an installation: its folder, its secret and an up-to-date database."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from webapp.errors import ConflictError
from webapp.home import home, write_private


def configure() -> None:
    """Make the folder and start Django, leaving the database untouched."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home() / "prepare.lock"):
        if not (secret := home() / "secret.key").exists():
            write_private(secret, secrets.token_urlsafe(50).encode())
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.site.settings"
    django.setup()


def open_store() -> None:
    # The database holds camera passwords, and the folder may have been made by someone else with wider rights.
    umask = os.umask(0o077)
    configure()
    with FileLock(home() / "prepare.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
    os.umask(umask)


@contextmanager
def sole_use() -> Iterator[None]:
    """Have the installation to oneself, as a one-process server and `restore` must. Call `configure` first."""
    try:
        held = FileLock(home() / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise ConflictError(f"Another server is using {home()}. Stop it first.") from None
    with held:
        yield
