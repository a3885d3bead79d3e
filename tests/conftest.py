import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")
gc.set_threshold(100_000)  # the libraries' many objects make each collection slow


@pytest.fixture(scope="session")
def real_data():
    """The folder of real recordings; skips the test without one."""
    folder = os.environ.get("ETCIC_DATA")
    if not folder:
        pytest.skip("needs the real data: set ETCIC_DATA")
    return Path(folder)


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Test workers already fill the cores."""
    with threadpool_limits(1):
        yield
