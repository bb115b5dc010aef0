"""Finds what each app adds to the site."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.conf import settings


def parts(module: str, name: str) -> list[Any]:
    """`name` from each of our apps that has such a module."""
    paths = (f"{app}.{module}" for app in settings.INSTALLED_APPS if app.startswith("webapp."))
    return [getattr(import_module(path), name) for path in paths if find_spec(path)]
