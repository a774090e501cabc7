import os
import random
from types import SimpleNamespace

import pytest

# Tests run side by side, so one thread each is quickest. Kernels inherit it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# The tests hand in only their own code, so they also run where it cannot be confined.
os.environ["PCA_COURSE_SIMULATED_WORK"] = "1"

import matplotlib  # noqa: E402

from helpers.course import new_class  # noqa: E402

matplotlib.use("Agg")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Give the classes that a test makes the same secrets, and so the same numbers, on every run."""
    chance = random.Random(item.nodeid)
    new_class.secrets = SimpleNamespace(token_hex=lambda size: chance.randbytes(size).hex())
