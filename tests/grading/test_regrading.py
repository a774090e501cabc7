"""Grading the same work again: every move is listed, and no mark falls unless a person says so."""

import random

import pytest

from helpers.course.sandbox.limits import Limits
from tests.grading.scratch_course import (
    FULL,
    NAME,
    Work,
    edit_source,
    grade,
    hand_in,
    mark_by_hand,
    read_marks,
    results,
)

pytestmark = pytest.mark.slow
STRICT, LENIENT = "assert total == X.sum()", "assert total >= X.sum()"


@pytest.fixture
def lenient(course):
    """Bob's and Cy's totals are too large, which the test lets pass."""
    edit_source(course, (STRICT, LENIENT))
    for student, total in {"ada": 21, "bob": 22, "cy": 23}.items():
        hand_in(course, student, Work(total=f"total = {total}"))
    grade(course)
    return course


def standing(outcomes):
    return [(outcome.status, FULL - outcome.score) for outcome in outcomes.values()]


def test_a_lowered_mark_is_listed_and_held_until_a_person_decides(lenient, capsys):
    edit_source(lenient, (LENIENT, STRICT))
    assert standing(grade(lenient)) == [("graded", 0), ("needs-review", 0), ("needs-review", 0)]
    assert "total-test, from 1 to 0, held for review: bob, cy" in capsys.readouterr().out
    assert "gave total-test 0 in place of 1" in grade(lenient, "--force")["bob"].notes[0]
    assert read_marks(lenient, NAME)["bob"].points["total-test"].finding is None
    mark_by_hand(lenient, "cy", "total-test", 1)
    assert standing(grade(lenient, "--accept", "bob")) == [("graded", 0), ("graded", 1), ("graded", 0)]
    assert read_marks(lenient, NAME)["bob"].points["total-test"].finding.kind == "wrong"


def test_held_marks_can_fall_at_once_and_a_rise_needs_no_review(lenient, capsys):
    edit_source(lenient, (LENIENT, STRICT))
    grade(lenient)
    assert standing(grade(lenient, "--accept-lowered")) == [("graded", 0), ("graded", 1), ("graded", 1)]
    edit_source(lenient, (STRICT, LENIENT))
    assert standing(grade(lenient)) == [("graded", 0)] * 3
    assert "total-test, from 0 to 1: bob, cy" in capsys.readouterr().out


def test_a_students_own_new_answer_holds_the_total_and_not_its_mark(lenient, capsys):
    hand_in(lenient, "bob", Work(total="total = 2"))
    assert standing(grade(lenient))[1] == ("needs-review", 0) and not results(lenient)["bob"].held
    assert "a new attempt, before any penalty, from 7 to 6: bob" in capsys.readouterr().out


def test_a_spell_of_being_ungraded_does_not_hide_a_fall(lenient, warm_pool, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(warm_pool, "limits", Limits(submission_mb=0.001))
        assert grade(lenient, "--force")["bob"].status == "ungraded"
    edit_source(lenient, (LENIENT, STRICT))
    assert standing(grade(lenient))[1] == ("needs-review", 0)


def test_no_series_of_corrections_lowers_a_score_unasked(lenient):
    chance, test, scores = random.Random(0), LENIENT, [FULL] * 3
    for _ in range(5):
        edit_source(lenient, (test, test := f"assert 21 <= total <= {chance.uniform(21, 24)}"))
        assert [outcome.score for outcome in grade(lenient).values()] == scores


def test_a_failing_model_answer_never_yields_graded(course):
    edit_source(course, (STRICT, "assert total == 22"))
    hand_in(course, "ada", Work())
    hand_in(course, "bob", Work(total="total = 22"))
    graded = grade(course)
    assert standing(graded) == [("needs-review", 1), ("needs-review", 0)]
    assert "own answer does not pass the check of 1" in graded["ada"].notes[0]
    edit_source(course, ("assert total == 22", STRICT), ("assert total > 0", "0.5"))
    assert "own answer does not pass the check of 1" in " ".join(grade(course)["ada"].notes)


def test_scores_are_flagged_when_only_what_lies_behind_the_tests_changes(lenient):
    (lenient.source / NAME / "data.csv").write_text("x\n1\n")
    assert standing(results(lenient)) == [("needs-review", 0)] * 3
    assert standing(grade(lenient)) == [("graded", 0)] * 3


def test_a_manual_mark_above_the_maximum_needs_review(lenient):
    mark_by_hand(lenient, "ada", "explain", 3)
    edit_source(lenient, ('"points": 3', '"points": 2'))
    with lenient.gradebook() as book:  # As nbgrader's own Generate does, so that the grader sees no change.
        book.update_or_create_grade_cell("explain", NAME, NAME, max_score=2)
    ada = grade(lenient)["ada"]
    assert (ada.status, ada.notes) == ("needs-review", ("The mark for explain is 3, but that cell is out of 2.",))
    mark_by_hand(lenient, "ada", "explain", 2)
    assert results(lenient)["ada"].status == "graded"


@pytest.mark.parametrize(
    ("manual", "extra", "status"), [(0.5, None, "needs-review"), (None, 1, "needs-review"), (1, None, "graded")]
)
def test_an_overruled_test_that_is_then_corrected_needs_review(course, manual, extra, status):
    hand_in(course, "bob", Work(total="total = 22"))
    grade(course)
    mark_by_hand(course, "bob", "total-test", manual, extra=extra)
    edit_source(course, (STRICT, LENIENT))
    assert grade(course)["bob"].status == status
    assert grade(course, "--force")["bob"].status == status
