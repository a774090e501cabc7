"""The course's own problem sets, each run once in this process."""

from functools import cache
from pathlib import Path

from helpers.course.assignment.proofs import LocalRun
from helpers.course.assignment.read import read_problem_set
from helpers.course.folder import Course
from helpers.questions.keys import load_key

COURSE = Course(Path(__file__).parents[2])
ASSIGNMENTS = [name for name in COURSE.assignments() if name != "project"]  # It has no key; see test_project.py.


def grading(cell):
    return cell.metadata.get("nbgrader", {})


def questions(assignment):
    return load_key(COURSE.source / assignment).questions


@cache
def local_run(assignment):
    return LocalRun(COURSE, read_problem_set(COURSE, assignment))
