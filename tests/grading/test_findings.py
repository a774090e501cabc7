"""What a test found is stored as data, and read from there."""

import csv

import pytest

from helpers.course import cli
from helpers.course.errors import CourseError
from helpers.course.gradebook.graded_work import NOT_COMPLETED, NOT_RIGHT, Finding, Reading
from helpers.course.gradebook.sync import sync_assignment
from tests.grading.scratch_course import NAME, Work, edit_source, grade, hand_in, mark_by_hand, read_marks

NAMED = (
    "if total == 9: raise __import__('helpers.checks').checks.KnownMistake('One column.', (1, 'Sums'), 'one-column')"
)
CASES = {
    "hidden": (Work(total="total = 20"), "total-test", NOT_RIGHT),
    "form": (Work(spread="def spread(values):\n    return 'four'"), "spread-test", NOT_COMPLETED),
    "hidden-crash": (
        Work(centre="def centre(table):\n    raise KeyError(table)"),
        "centre-test",
        "`centre` stopped with KeyError in a hidden test.",
    ),
    "hidden-name": (
        Work(centre="def centre(table):\n    raise type(f'Was{table[0, 0]:.0f}', (KeyError,), {})"),
        "centre-test",
        "`centre` stopped with KeyError in a hidden test.",
    ),
    "stub": (Work(centre="def centre(table):\n    raise NotImplementedError"), "centre-test", "Not answered."),
    "blank": (Work(centre="def centre(table):\n    # YOUR CODE HERE"), "centre-test", "Not answered."),
}


def findings(course, student):
    return {name: mark.finding for name, mark in read_marks(course, NAME)[student].points.items() if mark.finding}


def test_a_plain_tests_failure_is_put_in_words_that_give_nothing_away(course):
    for student, (work, _, _) in CASES.items():
        hand_in(course, student, work)
    grade(course)
    told = {student: findings(course, student)[grade_id].sentence for student, (_, grade_id, _) in CASES.items()}
    assert told == {student: sentence for student, (_, _, sentence) in CASES.items()}


def test_a_visible_assert_is_quoted_and_a_failure_from_pytest_counts(course):
    edit_source(course, ("assert total == X.sum()", "if total == 2: __import__('pytest').fail('secret')"))
    hand_in(course, "ada", Work(total="total = -1"))
    hand_in(course, "bob", Work(total="total = 2"))
    grade(course)
    assert findings(course, "ada")["total-test"].sentence.endswith("the visible test `assert total > 0`.")
    assert findings(course, "bob") == {"total-test": Finding("wrong", NOT_RIGHT)}


@pytest.fixture
def mistaken(course):
    edit_source(course, ("assert total == X.sum()", NAMED))
    hand_in(course, "ada", Work(total="total = 9"))
    hand_in(course, "bob", b"")
    grade(course)
    return course


def test_a_finding_does_not_depend_on_the_notebook_and_follows_a_rename(mistaken):
    expected = Finding("mistake", "One column.", "one-column", Reading(1, "Sums"))
    notebook = mistaken.autograded / "ada" / NAME / f"{NAME}.ipynb"
    notebook.write_text(notebook.read_text().replace("One column.", "Edited."))
    assert findings(mistaken, "ada") == {"total-test": expected}
    edit_source(mistaken, ('"total-test"', '"sum-test"'))
    sync_assignment(mistaken, NAME)
    assert findings(mistaken, "ada") == {"sum-test": expected}


def test_the_export_by_question_has_a_row_for_each_graded_cell(mistaken):
    mark_by_hand(mistaken, "ada", "centre-test", 1.5, extra=1)
    path = mistaken.root / "questions.csv"
    assert cli.run(["export", "--by-question", "-o", str(path)], mistaken.root) == 0
    assert list(csv.reader(path.read_text().splitlines())) == [
        ["assignment", "student_id", "grade_id", "score", "max_score", "mistake", "message", "question"],
        [NAME, "ada", "total-test", "0.0", "1.0", "one-column", "One column.", "1"],
        [NAME, "ada", "centre-test", "2.5", "2.0", "", "", "2"],
        [NAME, "ada", "spread-test", "4.0", "4.0", "", "", "3"],
        [NAME, "ada", "explain", "", "3.0", "", "", "4"],
    ]
    with pytest.raises(CourseError, match="--by-question"):
        cli.run(["export", "--by-question", "-o", str(path), "--into", "sheet.csv"], mistaken.root)
