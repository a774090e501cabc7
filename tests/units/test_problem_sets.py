"""The form that every shipped problem set keeps."""

import re

import pytest

from helpers.course.assignment.source import read_source
from tests.units.local_run import ASSIGNMENTS, COURSE, local_run

pytestmark = pytest.mark.parametrize("assignment", ASSIGNMENTS)


def test_every_answer_has_a_question_and_tests_that_start_hidden(assignment):
    paper = local_run(assignment)
    assert sorted(paper.solutions) == sorted(paper.questions)
    assert not set(paper.solutions) & set(paper.given)
    assert all(tests and all(1 in test.hidden_lines for test in tests) for tests in paper.tests.values())


def test_the_source_is_clean_and_ends_with_the_check(assignment):
    cells = read_source(COURSE, assignment).cells
    assert not any(cell.get("outputs") for cell in cells)
    assert cells[-1].id == "hand-in" and cells[-1].source.endswith(f'check_notebook("{assignment}")')


def test_the_points_shown_are_the_points_given(assignment):
    problem_set = local_run(assignment).problem_set
    points = {template.grade_id: template.points for template in problem_set.templates if template.points is not None}
    text = "\n".join(template.released for template in problem_set.templates)
    for exercise in problem_set.exercises:
        worth = sum(points[name] for name in exercise.parts)
        assert re.match(r"\d+[a-z]\. ", exercise.title) and f"### {exercise.title} ({worth:g} point" in text
    total, automatic = (
        sum(points.values()),
        sum(template.points for template in problem_set.templates if template.role == "test"),
    )
    assert f"{total:g} points, of which {automatic:g} are marked automatically" in text
    assert automatic >= 0.8 * (total - points.get("report", 0))  # The open report of set 9 comes on top.


def test_one_or_two_written_answers_have_a_mark_scheme(assignment):
    written = [template for template in local_run(assignment).problem_set.templates if template.role == "written"]
    assert len(written) in (1, 2) and all(
        re.search(r"(?s)BEGIN MARK SCHEME.*\n- \d", template.model) for template in written
    )


def test_no_hint_sends_a_student_to_an_optional_section(assignment):
    asked = local_run(assignment).questions.values()
    titles = {place[1] for question in asked for place in (question.see, *(each.see for each in question.mistakes))}
    assert titles and [title for title in titles if "(optional)" in title] == []
