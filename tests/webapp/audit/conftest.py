import shutil
from functools import cache

import pytest

from tests.support.dice import roll_jpeg
from webapp.audit import checkpoints
from webapp.rounds.images import image_of_upload
from webapp.rounds.models import Origin
from webapp.rounds.services import round_close, round_open
from webapp.stations.kinds import Reading
from webapp.stations.venue import venue_change

picture_of = cache(roll_jpeg)


@pytest.fixture(autouse=True)
def no_checkpoints():
    """Each test's ledger starts afresh, so another's checkpoints would contradict it."""
    yield
    shutil.rmtree(checkpoints.folder(), ignore_errors=True)


@pytest.fixture
def play(table):
    """Makes a round, read as `faces`. With `picture`, it has a picture of those faces."""

    def play(*faces, station=table, picture=None, sure=True, **more):
        station.refresh_from_db()
        images = [image_of_upload(picture_of(picture))] if picture else []
        round = round_open(station, Origin.CAMERA, images, **more)
        if not round.held:
            round_close(
                round, Reading({"faces": list(faces), "sure": sure, "reason": None if sure else "Cocked."}, "test")
            )
        return round

    return play


@pytest.fixture
def auditor(client_of):
    return client_of("auditor")


@pytest.fixture
def las_vegas(db):
    venue_change(time_zone="America/Los_Angeles", day_starts=6, actor="test")
