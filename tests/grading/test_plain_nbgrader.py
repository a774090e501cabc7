"""The example assignment of nbgrader's own guide, with no key: plain asserts, code marked by hand, and a task."""

import shutil
from pathlib import Path

import nbgrader
import pytest

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.marks import read_marks
from helpers.course.gradebook.records import open_gradebook
from helpers.course.pages.report import Summary
from helpers.reference.shipped import template
from tests.pages.small_course import command, parse, words

pytestmark = pytest.mark.slow
GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
STUDENTS = ("bitdiddle", "hacker")


def course_of(root, example, students=STUDENTS):
    """Each of the example's two notebooks is an assignment."""
    shutil.copy(template() / "nbgrader_config.py", root)
    for name, other in (("problem1", "problem2"), ("problem2", "problem1")):
        one_notebook = shutil.ignore_patterns(f"{other}.ipynb")
        shutil.copytree(GUIDE / "source" / example, root / "source" / name, ignore=one_notebook)
        for student in students:
            handed_in = GUIDE / "submitted" / student / "ps1"
            shutil.copytree(handed_in, root / "submitted" / student / name, ignore=one_notebook)
    return Course(root)


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    course = course_of(tmp_path_factory.mktemp("guide"), "ps1")
    command(course, "grade", "--jobs", "1")
    with open_gradebook(course) as book:
        book.find_grade("sum_of_squares_application", "problem1", "problem1", "hacker").manual_score = 1.5
        book.db.commit()
    command(course, "feedback")
    return course


def articles(course, student):
    return parse(course.feedback / student / "problem1" / "problem1.html").select("article")


def test_the_scores_are_those_of_nbgraders_guide(guide):
    marks = read_marks(guide, "problem1")
    automatic = {student: [mark.automatic for mark in marks[student].points.values()][:4] for student in STUDENTS}
    assert automatic == {"bitdiddle": [0, 1, 0, 0.5], "hacker": [1, 1, 0.5, 0.5]}


def test_feedback_is_headed_as_the_notebook_is_and_names_no_grade_id(guide):
    assert [words(article.h3) for article in articles(guide, "hacker")] == [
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
    by_title = {each.exercise.title: each for each in Summary(guide, "problem1").questions}
    assert by_title["Part D"].states["partial"] == 1 and len(by_title["Part E"].unmarked) == 2


def test_tests_that_nbgrader_would_generate_are_refused_not_passed(tmp_path):
    with pytest.raises(CourseError, match="AUTOTEST"):
        command(course_of(tmp_path, "ps1_autotest", ["hacker"]), "grade", "problem1")
