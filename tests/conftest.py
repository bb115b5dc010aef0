import os
from pathlib import Path

import pytest

from tests.support.installation import Installation


@pytest.fixture(scope="session")
def datasets():
    if "TABLEWATCH_DATASETS" not in os.environ:
        pytest.skip("TABLEWATCH_DATASETS does not name the folder of real pictures and games")
    return Path(os.environ["TABLEWATCH_DATASETS"]).resolve()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A running `tablewatch serve` that all tests share: give your stations slugs of their own, and retire cameras."""
    with Installation(tmp_path_factory.mktemp("server")) as server:
        yield server
