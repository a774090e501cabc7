from contextlib import nullcontext

import pytest

from helpers.course.grading import bench
from helpers.course.grading.limits import Limits
from tests.grading.scratch_course import make_course


@pytest.fixture(scope="session")
def warm_bench(tmp_path_factory):
    with bench.Bench(make_course(tmp_path_factory.mktemp("bench")), Limits(cell_seconds=2), jobs=1) as shared:
        yield shared


@pytest.fixture
def course(tmp_path, warm_bench, monkeypatch):
    """A new course whose runs share one judge, since starting one takes longer than all the rest."""
    warm_bench.rehearsals.clear()
    for seat in warm_bench.seats:
        seat.blueprint = None
    monkeypatch.setattr(bench, "Bench", lambda *_: nullcontext(warm_bench))
    return make_course(tmp_path)
