import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets that SENTREE_DATA names."""
    if not os.environ.get("SENTREE_DATA"):
        pytest.skip("SENTREE_DATA is not set")
    return Path(os.environ["SENTREE_DATA"]).resolve()
