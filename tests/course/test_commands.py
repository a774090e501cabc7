import subprocess
import sys

import pytest

from helpers.course import cli
from helpers.course.assignment.numbers import variant_assignment_of
from helpers.course.cli import init
from helpers.course.demo.classroom import spread_mistakes
from helpers.course.folder import Course
from tests.units.local_run import ASSIGNMENTS, COURSE, questions


def test_a_new_class_is_private_and_has_its_own_numbers_and_zone(tmp_path, monkeypatch):
    monkeypatch.setattr(init, "get_localzone_name", lambda: "Europe/Brussels")
    for name in ("my course", "another"):
        assert cli.main(["init", str(tmp_path / name)]) == 0
    course, other = Course(tmp_path / "my course"), Course(tmp_path / "another")
    assert course.root.stat().st_mode & 0o077 == 0
    assert course.timezone.key == "Europe/Brussels"
    assert course.assignments() == ["project", *ASSIGNMENTS]
    assert not list(course.root.glob("dist/*")) and not list(course.release.glob("ps*"))
    variant_assignments = [variant_assignment_of(each, "ps2-pca-by-hand") for each in (course, other)]
    assert [each.mode for each in variant_assignments] == ["class", "class"] and variant_assignments[
        0
    ] != variant_assignments[1]


@pytest.mark.parametrize("command", ["init", "demo"])
def test_a_folder_in_use_is_left_alone(tmp_path, capsys, command):
    (tmp_path / "thesis.txt").write_text("mine")
    assert cli.main([command, str(tmp_path)]) == 1
    assert "not an empty folder" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_demo_folder_that_has_real_work_is_not_replaced(tmp_path, capsys):
    (tmp_path / "submitted/doe-jane").mkdir(parents=True)
    (tmp_path / ".course").mkdir()
    (tmp_path / ".course/demo").touch()
    assert cli.main(["demo", str(tmp_path)]) == 1
    assert "not simulated" in capsys.readouterr().err and (tmp_path / "submitted/doe-jane").is_dir()


@pytest.mark.parametrize("command", ["release", "grade", "feedback", "report"])
def test_outside_a_course_a_command_says_so(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    assert cli.main([command]) == 1
    assert "not a course folder" in capsys.readouterr().err


def test_a_broken_configuration_or_unknown_assignment_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(COURSE.root)
    assert cli.main(["release", "--check", "ps99"]) == 1
    assert "ps2-pca-by-hand" in capsys.readouterr().err
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nbgrader_config.py").write_text("c.Course.timezone = Europe/Brussels")
    assert cli.main(["release"]) == 1
    assert "nbgrader_config.py cannot be read" in capsys.readouterr().err


@pytest.mark.parametrize("typed", ["ps2", "PS2", "ps2-pca-by-hand", "source/ps2-pca-by-hand/"])
def test_an_assignment_may_be_named_in_short(typed):
    assert COURSE.assignments([typed]) == ["ps2-pca-by-hand"]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_simulated_class_makes_a_mistake_on_every_question(assignment):
    students = spread_mistakes(COURSE, assignment)
    assert all(students) and {name for mistakes in students for name in mistakes} == set(questions(assignment))


def test_importing_the_student_package_loads_nothing_heavy_or_private():
    code = "import sys, helpers, helpers.checks, helpers.datasets, helpers.plots; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"matplotlib", "sklearn", "statsmodels", "nbgrader", "helpers.reference", "helpers.course"}


def test_the_processes_that_mark_do_not_spend_time_importing_nbgrader():
    code = "import sys, helpers.course.grading.worker, helpers.course.grading.keyed; print(*sys.modules)"
    assert "nbgrader" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
