"""Worked solutions, and a new assignment with own numbers from its first line to its feedback."""

import shutil

import nbformat
import pytest

from helpers.course import cli
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.simulate import answered, key_of
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.shipped import template
from tests.course.test_release import add_seed, edit

pytestmark = pytest.mark.slow
NAME = "ps10-mine"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    shutil.copy(template() / "nbgrader_config.py", root)
    edit(root / "nbgrader_config.py", 'numbers = "standard"', 'numbers = "student"')
    add_seed(root)
    for command in (
        ["new", NAME],
        ["check", "--seeds", "2"],
        ["release", NAME],
        ["solutions", NAME, "--student", "Ann B"],
    ):
        assert cli.run(command, root) == 0
    course = Course(root)
    work = {
        "ann": nbformat.read(root / "solutions" / f"{NAME}-solutions-annb.ipynb", 4),
        "bob": answered(course, NAME, {"share": 2.5}, student_id="b-17"),
    }
    for student, notebook in work.items():
        (course.submitted / student / NAME).mkdir(parents=True)
        nbformat.write(notebook, course.submitted / student / NAME / f"{NAME}.ipynb")
    assert cli.run(["grade", "--jobs", "1"], root) == 0
    return course


def test_handed_in_the_solutions_earn_every_automatic_point_and_hold_no_secret(course):
    assert {outcome.student: outcome.score for outcome in outcomes(course, NAME)} == {"ann": 7, "bob": 6}
    text = (course.root / "solutions" / f"{NAME}-solutions-annb.ipynb").read_text(encoding="utf-8")
    assert f"share = {key_of(course, NAME, 'annb').answer('share')}" in text and "image/png" in text
    assert not any(secret in text for secret in ("HIDDEN", "MARK SCHEME", "1 point: says", "key.", "SOLUTION"))
    assert (course.release / "practice" / "10-mine.ipynb").is_file()


def variances_of(course, student_id):
    return key_of(course, NAME, student_id).share.working[0].partition("$(")[2].partition(",")[0]


def test_a_page_has_the_numbers_of_the_id_that_the_student_typed(course, tmp_path):
    assert cli.run(["solutions", NAME, "--student", "bob", "-o", str(tmp_path / "bob.html")], course.root) == 0
    page = (tmp_path / "bob.html").read_text(encoding="utf-8")
    assert f"<mn>{variances_of(course, 'b-17')}</mn>" in page and "load_worksheet" not in page


def test_feedback_has_solutions_only_on_request_and_only_beside_wrong_answers(course):
    def page():
        return (course.feedback / "bob" / NAME / f"{NAME}.html").read_text(encoding="utf-8")

    assert cli.run(["feedback"], course.root) == 0 and "Worked solution" not in page()
    assert cli.run(["feedback", "--solutions"], course.root) == 0
    assert page().count("Worked solution") == 1 and f"<mn>{variances_of(course, 'b-17')}</mn>" in page()


@pytest.mark.parametrize("output", ["out.pdf", f"release/{NAME}/out.ipynb", f"source/{NAME}/out.ipynb"])
def test_solutions_are_not_written_where_they_would_do_harm(course, output):
    with pytest.raises(CourseError):
        cli.run(["solutions", NAME, "-o", str(course.root / output)], course.root)


def test_a_mistake_that_is_added_after_the_release_changes_nobodys_numbers(course, tmp_path):
    root = shutil.copytree(course.root, tmp_path / "class")
    unfair_to_half = 'share.mistake("late", share.right + sdev[0] % 2, "A late hint.")\n    return [share]'
    edit(root / "source" / NAME / "key.py", "return [share]", unfair_to_half)
    assert read_problem_set(Course(root), NAME).check_data.texts == read_problem_set(course, NAME).check_data.texts


def test_work_on_other_numbers_than_todays_goes_to_a_person(course, tmp_path):
    root = shutil.copytree(course.root, tmp_path / "class")
    edit(root / "source" / NAME / "key.py", "draw.whole(11, 40)", "draw.whole(41, 70)")
    assert cli.run(["grade", "--jobs", "1"], root) in (0, 1)
    for outcome in outcomes(Course(root), NAME):
        assert outcome.status == "needs-review" and any("other numbers" in note for note in outcome.notes)
