from contextlib import nullcontext

import pytest

from helpers.course.grading import command, pool
from helpers.course.sandbox.limits import Limits
from tests.grading.scratch_course import make_course


@pytest.fixture(scope="session")
def warm_pool(tmp_path_factory):
    with pool.Pool(make_course(tmp_path_factory.mktemp("pool")), Limits(cell_seconds=2), jobs=1) as shared:
        yield shared


@pytest.fixture
def course(tmp_path, warm_pool, monkeypatch):
    """A new course whose runs share one worker, since starting one takes longer than all the rest."""
    warm_pool.rehearsals.clear()
    for worker in warm_pool.workers:
        worker.problem_set = None
    monkeypatch.setattr(command, "Pool", lambda *_: nullcontext(warm_pool))
    return make_course(tmp_path)
