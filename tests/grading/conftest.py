from contextlib import nullcontext

import pytest

from helpers.course.assignment.read import read_problem_set
from helpers.course.cli import grade as command
from helpers.course.grading import pool
from helpers.course.sandbox.limits import Limits
from tests.grading.scratch_course import NAME, make_course


@pytest.fixture(scope="session")
def warm_pool(tmp_path_factory):
    with pool.Pool(make_course(tmp_path_factory.mktemp("pool")), Limits(cell_seconds=2), jobs=1) as shared:
        yield shared


@pytest.fixture
def course(tmp_path, warm_pool, monkeypatch):
    """A new course whose runs share one worker, since starting one takes longer than all the rest."""
    warm_pool.solution_runs.clear()
    warm_pool.solutions_run.clear()
    for worker in warm_pool.workers:
        worker.problem_set = None
    monkeypatch.setattr(command, "Pool", lambda *_: nullcontext(warm_pool))
    return make_course(tmp_path)


@pytest.fixture(scope="session")
def confinement(tmp_path_factory, warm_pool):
    """Skips a test of the guards on a system that lacks them."""
    problem_set = read_problem_set(make_course(tmp_path_factory.mktemp("trial")), NAME)
    if missing := warm_pool.run_solutions(problem_set).missing_protection:
        pytest.skip(missing)
