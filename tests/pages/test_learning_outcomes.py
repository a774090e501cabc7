"""The report's learning outcomes add up the marks of the questions that cite their lectures."""

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.course.assignment.read import build_problem_set
from helpers.course.folder import Course
from helpers.course.gradebook.graded_work import Reading
from helpers.course.reports.learning_outcomes import citations, read_learning_outcomes
from helpers.course.shipped import template
from helpers.questions.variants import VariantAssignment
from tests.marking.marked_class import edit_source
from tests.pages.small_course import NAME, RIGHT, command, hand_in, mark, parse, small_course, words, write

TABLE = "Outcome | Lectures\n---|---\nfind a mean | 1 to 2\nexplain it | 3, 5\nfit a line | 4\n\nMore | text"


def test_every_lecture_of_the_course_has_one_outcome():
    outcomes = list(read_learning_outcomes(Course(template())))
    assert sorted(lecture for each in outcomes for lecture in each.lectures) == list(range(1, 10))


@pytest.mark.slow
def test_a_question_with_a_key_counts_where_the_key_says_and_a_written_one_with_its_set():
    problem_set = build_problem_set(Course(template()), "ps2-pca-by-hand", VariantAssignment())
    cited = [(bool(each.written), lectures, sections) for each, lectures, sections in citations(problem_set)]
    assert (False, {2}, {Reading(2, "The variance along a direction")}) in cited and (True, {2}, set()) in cited
    assert all(lectures for _, lectures, _ in cited)


@pytest.mark.slow
def test_only_marked_answers_of_those_who_count_are_added_up(tmp_path):
    course = small_course(tmp_path, (NAME, "ps2-unreleased", "ps3-later"))
    write(new_notebook(cells=[new_markdown_cell(TABLE)]), course.source / "lectures" / "01-means.ipynb")
    edit_source(course, "Centre a list.", "Centre a list, as in lecture 2.")
    edit_source(course, "Explain.", "Explain. See Lecture 5.")
    for student in ("ann", "bob", "cy", "di"):
        hand_in(course, student, RIGHT | ({"centre": "def centre(x):\n    return x"} if student == "bob" else {}))
    command(course, "grade", NAME, "--jobs", "1")
    mark(course, "ann", "explain-why", manual_score=3)
    command(course, "student", "excuse", "cy", NAME)
    command(course, "student", "withdraw", "di")
    command(course, "release", "ps3")
    command(course, "report")
    page = parse(course.root / "reports" / "report.html")
    assert [words(row) for row in page.select("#outcomes tbody tr")] == [
        "1. find a mean 67% 1 of 2 –",
        "2. explain it 60% 0 of 1 –",
        "3. fit a line No marked answer yet",
        "ann 100% of 3 60% of 5",
        "bob 33% of 3 –",
    ]
    text = words(page)
    assert f"2 points of {NAME}" in text and "stay with your LMS" in text and "unreleased" not in text
    assert "Handed in2 of 2" in text and "Excused: 1" in text and "Withdrawn: 1" in text and "nothing in" not in text
    assert "Nothing has been handed in for ps3-later." in text
