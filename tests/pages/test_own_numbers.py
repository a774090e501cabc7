"""With numbers for each student, everyone who reads the work sees the numbers that its student saw."""

import shutil

import pytest

from helpers.course.assignment.numbers import remember_variant_assignment, variant_assignment_of
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.simulate import answered, key_of
from helpers.course.folder import Course
from helpers.course.gradebook.graded_work import read_cells
from helpers.course.gradebook.status import outcomes
from helpers.course.pages import markup
from helpers.course.shipped import template
from tests.pages.small_course import command, parse, words, write

pytestmark = pytest.mark.slow
PS2 = "ps2-pca-by-hand"
TYPED = {"ada": " Ada 1815", "bob": "b0b", "cy": ""}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    root = tmp_path_factory.mktemp("own")
    shutil.copytree(template() / "source" / PS2, root / "source" / PS2)
    (root / "nbgrader_config.py").write_text('c.Course.numbers = "student"\nc.Course.seed = "test"\n')
    course = Course(root)
    remember_variant_assignment(course, PS2, variant_assignment_of(course, PS2))
    for student, typed in TYPED.items():
        slip = {"kept_b": key_of(course, PS2, typed).kept_b.mistakes[0].answer}
        write(answered(course, PS2, slip, typed), course.submitted / student / PS2 / f"{PS2}.ipynb")
    command(course, "grade", "--jobs", "1")
    command(course, "feedback")
    return course


def page(course, student):
    return course.feedback / student / PS2 / f"{PS2}.html"


def test_the_typed_id_is_stored(own):
    stored = [(each.typed_id, each.status, each.score) for each in outcomes(own, PS2)]
    assert stored[:2] == [("ada1815", "graded", 24), ("b0b", "graded", 24)] and stored[2][:2] == ("", "needs-review")


def test_feedback_and_formgrader_show_each_students_own_prompts(own):
    problem_set = read_problem_set(own, PS2)
    texts = {student: problem_set.exercises_for(TYPED[student])[0].section.text for student in ("ada", "bob")}
    assert texts["ada"] != texts["bob"]
    for outcome in outcomes(own, PS2)[:2]:
        shown = page(own, outcome.student).read_text(encoding="utf-8")
        assert [student for student, text in texts.items() if markup.prompt(text) in shown] == [outcome.student]
        assert texts[outcome.student].strip() in [cell["source"] for cell in read_cells(outcome.notebook)]
    assert "numbers of the id ada1815" in words(parse(page(own, "ada")).header)


def test_without_an_id_nobody_elses_numbers_are_shown(own):
    assert "no id is known" in words(parse(page(own, "cy")).select_one(".prose"))


def test_the_report_counts_one_mistake_across_different_numbers(own):
    command(own, "report")
    row = parse(own.root / "reports" / "report.html").find("h3", string="Commonest mistakes").find_next("tbody").tr
    assert "(as told to ada)" in words(row) and "ada, bob" in words(row)


def test_a_failed_question_points_to_its_practice(own):
    [pointer] = parse(page(own, "ada")).select(".practice")
    assert "practice/02-pca-by-hand.ipynb" in words(pointer)
    assert words(pointer.find_parent("article").h3).startswith("2c.")
