"""Both graders on the same plain assignments: every score must agree.

Each folder of plain_assignments/ has `source/`, `submitted/STUDENT/` and perhaps files for the top of the course.
"""

import logging
import shutil
from contextlib import ExitStack, nullcontext
from pathlib import Path

import pytest
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from helpers.course import cli
from helpers.course.assignment.source import joined_id
from helpers.course.cli import grade as command
from helpers.course.folder import Course
from helpers.course.grading.pool import Pool

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")]
ASSIGNMENTS = sorted(path.parent for path in Path(__file__).with_name("plain_assignments").glob("*/source"))


def course_of(example, root):
    shutil.copytree(example / "source", root / "source" / example.name)
    for student in (example / "submitted").iterdir():
        shutil.copytree(student, root / "submitted" / student.name / example.name)
    (root / "nbgrader_config.py").touch()
    for path in filter(Path.is_file, example.iterdir()):
        shutil.copy(path, root)
    return Course(root)


def scores(course, assignment):
    """By student and grade id. None is an answer that waits for a person."""
    with course.gradebook() as book:
        is_joined = len(book.find_assignment(assignment).notebooks) > 1
        return {
            (work.student_id, joined_id(entry.name, grade.name) if is_joined else grade.name): grade.auto_score
            for work in book.assignment_submissions(assignment)
            for entry in work.notebooks
            for grade in entry.grades
        }


def stock_scores(course, assignment):
    for converter in (GenerateAssignment, Autograde):
        folders = CourseDirectory(config=course.config, assignment_id=assignment)
        converter(coursedir=folders, config=course.config, log=logging.getLogger("stock")).start()
    return scores(course, assignment)


@pytest.fixture(scope="module")
def shared_pool():
    """Starting a worker takes longer than grading an assignment, so those with the same limits share one."""
    pools = {}
    with ExitStack() as stack:

        def pool_for(course, limits, jobs):
            if limits not in pools:
                pools[limits] = stack.enter_context(Pool(course, limits, jobs=1))
            return nullcontext(pools[limits])

        yield pool_for


def test_there_are_enough_assignments():
    assert len(ASSIGNMENTS) >= 20


@pytest.mark.parametrize("example", ASSIGNMENTS, ids=lambda path: path.name)
def test_the_scores_are_those_of_stock_nbgrader(example, tmp_path, shared_pool, monkeypatch):
    monkeypatch.setattr(command, "Pool", shared_pool)
    ours, stock = (course_of(example, tmp_path / name) for name in ("ours", "stock"))
    assert cli.run(["grade"], ours.root) == 0
    expected = stock_scores(stock, example.name)
    assert expected and scores(ours, example.name) == expected
