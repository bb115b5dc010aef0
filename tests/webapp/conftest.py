"""Django in the tests' own process, on a real SQLite file, with no worker: a test calls `score` itself."""

import atexit
import os
import shutil
import tempfile

import pytest

from webapp.home import weights_folder
from webapp.store import configure

HOME = tempfile.mkdtemp(prefix="tablewatch-tests-")
atexit.register(shutil.rmtree, HOME, ignore_errors=True)
os.environ.update(TABLEWATCH_MODELS=str(weights_folder()), TABLEWATCH_HOME=HOME, DATABASE_URL="", REDIS_URL="")
configure()


@pytest.fixture
def client_of(db):
    """Makes a Django test client that holds a token of the given role."""
    from django.test import Client

    from webapp.accounts.services import token_add

    def make(role, station="", name=None):
        token = token_add(name or role, role, station, actor="test")
        return Client(headers={"Authorization": f"Bearer {token}"}, enforce_csrf_checks=True)

    return make


@pytest.fixture
def table(db):
    """A dice station, `table`, that plays totals with two dice."""
    from webapp.stations.services import station_add

    return station_add("table", "dice", options={"count": 2}, actor="test")
