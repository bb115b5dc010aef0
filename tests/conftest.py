import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def datasets():
    if "TABLEWATCH_DATASETS" not in os.environ:
        pytest.skip("TABLEWATCH_DATASETS does not name the folder of real pictures and games")
    return Path(os.environ["TABLEWATCH_DATASETS"]).resolve()
