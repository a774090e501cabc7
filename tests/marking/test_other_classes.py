"""Marking a class of release 1.0, a class that works in groups, and one with numbers of each student's own."""

import shutil
from pathlib import Path

import nbformat
import pytest

from helpers.course.assignment.simulate import answered
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.migrations.run import migrate
from helpers.course.pages import markup
from tests.lms.test_groups import CANVAS_GROUPS
from tests.lms.test_groups_graded import collect, scores
from tests.marking.marked_class import QUESTION, Tab, course_mark, stored
from tests.pages.small_course import NAME, RIGHT, command, filled_in, parse, small_course, write

pytestmark = pytest.mark.slow


def test_marks_of_release_1_show_and_can_be_changed(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "course/class-1.0.zip", tmp_path)
    migrate(Course(tmp_path))
    course, assignment, student = Course(tmp_path), "ps2-pca-by-hand", "simulated-right-4801"
    before = outcomes(course, assignment)
    tab = Tab(course, assignment)
    assert outcomes(course, assignment) == before
    marking, name = tab.answers[student]["marking"], tab.question["id"]
    assert marking["points"] > 1 and marking["points"] == stored(course, student, name, assignment)[0]
    assert not tab.answers["simulated-paper-4806"]["isBlank"]
    assert "marked by hand" in tab.view("simulated-paper-4806")["html"]
    tab.mark(student, 2)
    assert stored(course, student, name, assignment)[0] == 1


def test_a_group_is_marked_once_for_all_of_its_members(tmp_path, capsys):
    course = small_course(tmp_path)
    notebook = filled_in(course, RIGHT | {QUESTION: "By Bob Ray and Ann Lee."})
    collect(course, {"team_1_42_901_ours.ipynb": nbformat.writes(notebook)}, CANVAS_GROUPS)
    tab = Tab(course)
    [(holder, answer)] = tab.answers.items()
    assert "Ann Lee" in answer["name"] and "Bob Ray" in answer["name"]
    assert "By [name] and [name]." in tab.view(holder)["html"]
    tab.mark(holder, points=4)
    tab.set_rubric([{"id": "", "points": 3, "text": "is right."}])
    tab.mark(holder, 1)
    assert scores(course) == {"leeann-41": 8, "raybob-42": 8}
    command(course, "feedback")
    for student in ("leeann-41", "raybob-42"):
        assert parse(course.feedback / student / NAME / f"{NAME}.html").select(".rubric")
        capsys.readouterr()
        course_mark(course, "--history", student)
        assert "Mark from 4 to 3." in capsys.readouterr().out


def test_a_marker_sees_the_numbers_that_the_student_saw(tmp_path):
    small_course(tmp_path)
    with (tmp_path / "nbgrader_config.py").open("a") as config:
        config.write('c.Course.numbers = {"ps2-own": "student"}\nc.Course.seed = "a secret of this class"\n')
    command(course := Course(tmp_path), "new", assignment := "ps2-own")
    source = nbformat.read(course.source_notebook(assignment), 4)
    written = next(n for n, cell in enumerate(source.cells) if "MARK SCHEME" in cell.source)
    source.cells[written - 1].source += "\n\nYour numbers were ${{sdev}}$."
    write(source, course.source_notebook(assignment))
    command(course, "release", assignment)
    typed = {"first": "r0000001", "second": "r0000002"}
    for student, typed_id in typed.items():
        notebook = answered(course, assignment, student_id=typed_id)
        write(notebook, course.submitted / student / assignment / f"{assignment}.ipynb")
    command(course, "grade", assignment, "--jobs", "1")
    tab = Tab(course, assignment)
    views = {student: tab.view(student) for student in typed}
    assert views["first"]["prompt"] != views["second"]["prompt"]
    for student, typed_id in typed.items():
        *_, seen = tab.api.queue.problem_set.own_prompts(typed_id).values()
        assert views[student]["prompt"] == markup.prompt(seen)
        assert typed_id not in str(views[student]) and "{{" not in str(views[student])
