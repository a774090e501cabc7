"""The example assignment of nbgrader's own guide, with no key: plain asserts, code marked by hand, and a task."""

import shutil
from pathlib import Path

import nbgrader
import pytest

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.reports.report import Summary
from helpers.course.shipped import template
from tests.grading.scratch_course import read_marks
from tests.pages.small_course import command, parse, words

pytestmark = pytest.mark.slow
GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
MARKED = [("problem1", "sum_of_squares_application"), ("problem2", "part-b")]
STUDENTS = ("bitdiddle", "hacker")


def course_of(root, example, students=STUDENTS):
    shutil.copy(template() / "nbgrader_config.py", root)
    shutil.copytree(GUIDE / "source" / example, root / "source" / "ps1")
    for student in students:
        shutil.copytree(GUIDE / "submitted" / student / "ps1", root / "submitted" / student / "ps1")
    return Course(root)


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    """Its gradebook was begun by nbgrader itself, with a notebook each and a mark in both."""
    course = course_of(tmp_path_factory.mktemp("guide"), "ps1")
    with course.gradebook() as book:
        book.add_assignment("ps1")
        for notebook, grade_id in MARKED:
            book.add_notebook(notebook, "ps1")
            book.add_grade_cell(grade_id, notebook, "ps1", max_score=2, cell_type="code")
        book.add_student("hacker")
        book.add_submission("ps1", "hacker")
        for notebook, grade_id in MARKED:
            book.find_grade(grade_id, notebook, "ps1", "hacker").manual_score = 1.5
        book.db.commit()
    command(course, "grade", "--jobs", "1")
    command(course, "feedback")
    return course


def articles(course, student):
    return parse(course.feedback / student / "ps1" / "ps1.html").select("article")


def test_the_scores_are_those_of_nbgraders_guide(guide):
    marks = read_marks(guide, "ps1")
    automatic = {student: [mark.automatic for mark in marks[student].points.values()][:4] for student in STUDENTS}
    assert automatic == {"bitdiddle": [0, 1, 0, 0.5], "hacker": [1, 1, 0.5, 0.5]}
    assert [marks["hacker"].points["_".join(each)].manual for each in MARKED] == [1.5, 1.5]


def test_each_notebook_is_released_under_its_own_name(guide):
    command(guide, "release", "ps1")
    released = sorted(path.name for path in (guide.release / "ps1").iterdir())
    assert released == ["jupyter.png", "problem1.ipynb", "problem2.ipynb"]


def test_feedback_is_headed_as_the_notebook_is_and_names_no_grade_id(guide):
    assert [words(article.h3) for article in articles(guide, "hacker")][:5] == [
        "Part A ✓ 2 of 2 points",
        "Part B ✓ 1 of 1 points",
        "Part C to be marked",
        "Part D 1.5 of 2 points",
        "Part E to be marked",
    ]
    first = words(articles(guide, "bitdiddle")[0])
    assert "Write a function that returns a list" in first and "Test 1 0 of 1 Test 2 1 of 1" in first
    assert "it fails the visible test assert squares(1) == [1]" in first and "correct_squares" not in first


def test_code_that_is_marked_by_hand_is_in_the_report(guide):
    by_title = {each.exercise.title: each for each in Summary(guide, "ps1").questions}
    assert by_title["Part D"].states["partial"] == 1 and len(by_title["Part E"].unmarked) == 2


def test_tests_that_nbgrader_would_generate_are_refused_not_passed(tmp_path):
    with pytest.raises(CourseError, match="AUTOTEST"):
        command(course_of(tmp_path, "ps1_autotest", ["hacker"]), "grade", "ps1")
