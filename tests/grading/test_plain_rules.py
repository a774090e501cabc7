"""Plain nbgrader assignments: tests that share the student's namespace, files and libraries."""

import base64
import tracemalloc
import zlib

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.student_version import student_version
from helpers.course.errors import CourseError
from helpers.course.submissions.rebuild import rebuild_submission
from helpers.course.submitted import Ungradable
from tests.grading.scratch_course import (
    FULL,
    HIDDEN,
    NAME,
    SOLUTION,
    Work,
    edit_source,
    grade,
    hand_in,
    marked,
    read_marks,
)

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def notebook(answer, *tests):
    """One answer, and tests of two points each."""
    cells = [marked(new_code_cell, "answer", answer, solution=True)]
    cells += [marked(new_code_cell, f"t{n}", test, grade=True, locked=True, points=2) for n, test in enumerate(tests)]
    return new_notebook(cells=cells, metadata=KERNEL)


def set_up(course, model, *tests, **answers):
    nbformat.write(notebook(SOLUTION.format(model), *tests), course.source / NAME / f"{NAME}.ipynb")
    for student, answer in answers.items():
        work = student_version(course, NAME)
        work.cells[0].source, *added = answer.split("\n# new cell\n")
        work.cells[1:1] = map(new_code_cell, added)
        hand_in(course, student, nbformat.writes(work))


def standing(course):
    return {student: (outcome.score, outcome.status) for student, outcome in grade(course).items()}


def told(course, student):
    return [mark.finding.sentence for mark in read_marks(course, NAME)[student].points.values() if mark.finding]


def test_tests_share_the_students_imports_and_may_change_a_library(course):
    model = "import numpy as np\ndef middle(x): return np.sort(x)[1]"
    forbids = HIDDEN.format("np.median = None\nassert middle([9, 7, 8]) == 8", "")
    median = "import numpy as np\ndef middle(x): return np.median(x)"
    set_up(course, model, "assert np.isclose(middle([3, 1, 2]), 2)", forbids, ada=median, bob=model, cy=median)
    assert standing(course) == {"ada": (2, "graded"), "bob": (4, "graded"), "cy": (2, "graded")}
    assert told(course, "cy") == ["`middle` stopped with TypeError in a hidden test."]


def test_only_a_visible_statement_is_quoted(course):
    test = "\n\nassert x > 0\n" + HIDDEN.format("assert x == 7919, 'secret'", "")
    set_up(course, "x = 7919", test, ada="x = -1", bob="x = 1", cy="y = 1")
    grade(course)
    assert "`assert x > 0`" in told(course, "ada")[0] and "NameError: name 'x'" in told(course, "cy")[0]
    assert "7919" not in told(course, "bob")[0] and "secret" not in told(course, "bob")[0]


def test_a_test_reads_the_file_that_the_answer_wrote_and_the_students_own_module(course):
    (course.source / NAME / "out.txt").write_text("right")
    (course.source / NAME / "helpers.py").write_text("value = 1")
    with (course.root / "nbgrader_config.py").open("a") as settings:
        settings.write(f"c.Autograde.exclude_overwriting = {{{NAME!r}: ['helpers.py']}}")
    write = "open('out.txt', 'w').write({!r})".format
    tests = "assert open('out.txt').read() == 'right'", "import helpers\nassert helpers.value == 1"
    set_up(course, write("right"), *tests, ada=write("right"), bob=write("wrong"))
    hand_in(course, "ada", {"helpers.py": "value = 1"})
    hand_in(course, "bob", {"helpers.py": "value = 2"})
    assert standing(course) == {"ada": (4, "graded"), "bob": (0, "graded")}


def test_where_nbgraders_score_surprises_it_is_given_and_goes_to_review(course):
    answers = {
        "partial": "def f(): return 1.5",
        "count": "import numpy\ndef f(): return numpy.int64(0)",
        "false": "def f(): return False",
        "warns": "import warnings\ndef f(): warnings.warn('hm')",
        "package": "import absent_package\ndef f(): pass",
    }
    set_up(course, "def f(): return 2", "f()", **answers)
    reviewed = {"count": 2, "false": 2, "warns": 0, "package": 0}
    assert standing(course) == {"partial": (1.5, "graded")} | {k: (v, "needs-review") for k, v in reviewed.items()}


def test_an_answer_that_was_moved_below_its_test_is_run_there(course):
    set_up(course, "x = 1", "assert x == 1")
    work = student_version(course, NAME)
    work.cells[0].source = "x = 1"
    work.cells.reverse()
    hand_in(course, "ada", nbformat.writes(work))
    assert standing(course) == {"ada": (0, "needs-review")}


def test_links_in_source_are_followed_and_a_broken_one_is_named(course):
    (course.root / "shared").mkdir()
    (course.root / "shared" / "a.csv").write_text("1")
    for name, target in {"b.csv": "shared/a.csv", "data": "shared", "circle": "source"}.items():
        (course.source / NAME / name).symlink_to(course.root / target)
    assert read_problem_set(course, NAME).files == {"b.csv": b"1", "data/a.csv": b"1"}
    (course.root / "shared" / "a.csv").unlink()
    with pytest.raises(CourseError, match="b.csv is a link"):
        read_problem_set(course, NAME)


def test_a_mark_scheme_may_follow_the_solution_in_a_code_cell(course):
    text = SOLUTION.format("x = 1") + "\n# === BEGIN MARK SCHEME ===\n# 2 points: honesty\n# === END MARK SCHEME ==="
    cell = marked(new_code_cell, "plot", text, solution=True, grade=True, points=2)
    nbformat.write(new_notebook(cells=[cell], metadata=KERNEL), course.source_notebook(NAME))
    assert student_version(course, NAME).cells[0].source == "# YOUR CODE HERE"


def test_notebooks_run_in_order_in_one_folder_and_a_missing_one_earns_nothing(course):
    course.source_notebook(NAME).unlink()
    first = notebook(SOLUTION.format("x = 1\nopen('left', 'w').close()"), "assert x == 1")
    second = notebook(SOLUTION.format("y = 2"), "assert y == 2 and 'x' not in dir()", "open('left').close()", "pass")
    for name, each in (("a", first), ("b", second)):
        nbformat.write(each, course.source / NAME / f"{name}.ipynb")
    a, b = nbformat.writes(first), nbformat.writes(second)
    hand_in(course, "ada", {"a.ipynb": a, "b.ipynb": b})
    hand_in(course, "bob", {"a.ipynb": a})
    hand_in(course, "cy", {"mine.ipynb": b, "a (1).ipynb": a})
    assert standing(course) == {"ada": (8, "graded"), "bob": (2, "needs-review"), "cy": (8, "graded")}
    assert list(read_marks(course, NAME)["bob"].points) == ["a_t0", "b_t0", "b_t1", "b_t2"]


def test_what_a_test_outside_changes_does_not_reach_the_next_student(course):
    leaves = "import os; assert np.median and not os.path.exists('left'); np.median = None; open('left', 'w').close()"
    edit_source(course, ("assert total == X.sum()", leaves))
    hand_in(course, "ada", Work())
    hand_in(course, "bob", Work())
    assert standing(course) == {"ada": (FULL, "graded"), "bob": (FULL, "graded")}


def test_check_data_that_unpacks_to_very_much_is_not_read(course):
    packed = base64.b64encode(zlib.compress(b'{"texts": [' + b"{}," * 10_000_000 + b"{}]}")).decode()
    files, problem_set = {"ps1.ipynb": bytes(Work().add(f'load_worksheet("{packed}")'))}, read_problem_set(course, NAME)
    tracemalloc.start()
    rebuilt = rebuild_submission(files, problem_set)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rebuilt.answered() == 4 and peak < 100 * 2**20


def test_a_notebook_of_millions_of_values_is_refused_unread(course):
    files = {"ps1.ipynb": b'{"cells": [], "metadata": [' + b"{}," * 2_000_000 + b"{}]}"}
    with pytest.raises(Ungradable, match="more than 3,000,000 values"):
        rebuild_submission(files, read_problem_set(course, NAME))
