import ast
import os
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

import nbformat
import pytest

from helpers.course.errors import CourseError
from helpers.course.release.bundle import build_zip
from helpers.course.release.handout.start import deliver
from tests.student.unit_two import CHECKOUT, LECTURE, NOTEBOOK, PS2, unit_two

COME_WITH_OTHERS = {"cycler", "IPython", "traitlets"}


@pytest.fixture
def course(tmp_path):
    course = unit_two(tmp_path / "course")
    for step in (course.source, course.release):
        for name in ("ps3-next/ps3-next.ipynb", "lectures/03-next.ipynb"):
            (step / name).parent.mkdir(exist_ok=True)
            nbformat.write(nbformat.v4.new_notebook(), step / name)
    return course


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name.removeprefix("pca-course/"): archive.read(name) for name in archive.namelist()}


def unpack(course, assignments, folder):
    """What start.py then says."""
    with zipfile.ZipFile(build_zip(course, assignments)) as archive:
        archive.extractall(folder)
    return deliver(folder / "pca-course" / "originals", folder / "pca-course-work")


def test_the_zip_has_the_chosen_unit_and_the_student_package_and_nothing_of_the_instructors(course):
    (course.release / PS2 / ".ipynb_checkpoints").mkdir()
    (course.release / PS2 / ".ipynb_checkpoints" / "solved.ipynb").write_text("{}")
    path = build_zip(course, ["ps2"])
    files = contents(path)
    assert path == course.root / "dist" / "pca-course-ps2.zip"
    assert {name for name in files if not name.startswith("kit/")} == {
        *(
            "LICENSE",
            "README.txt",
            "start.py",
            "requirements.txt",
            "environment.yml",
            "graded-with.txt",
            "editions.json",
        ),
        *(f"originals/{name}.original" for name in (LECTURE, NOTEBOOK)),
    }
    student_package = {name.split("/")[2] for name in files if name.startswith("kit/")}
    assert student_package == {"__init__.py", "checks", "datasets", "plots", "stats"}
    assert not [name for name, content in files.items() if name.endswith(".pyc") or b"BEGIN HIDDEN" in content]


def test_the_same_release_gives_the_same_bytes(course):
    first = build_zip(course, [PS2, "ps3-next"]).read_bytes()
    os.utime(course.release / NOTEBOOK, (10**9, 10**9))
    assert build_zip(course, ["ps3-next", PS2]).read_bytes() == first


def test_a_solution_or_an_unreleased_unit_is_refused(course):
    (course.release / NOTEBOOK).write_bytes((course.source / NOTEBOOK).read_bytes())
    with pytest.raises(CourseError, match="cannot go to students"):
        build_zip(course, [PS2])
    (course.release / NOTEBOOK).unlink()
    with pytest.raises(CourseError, match="has not been released"):
        build_zip(course, [PS2])
    assert not (course.root / "dist").exists()


def test_the_students_packages_are_the_courses_own_and_cover_what_the_student_package_imports(course):
    files = contents(build_zip(course, [PS2]))
    required = files["requirements.txt"].decode().split()
    assert set(required) <= set(tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"])
    imported = set()
    for node in (node for name in files if name.endswith(".py") for node in ast.walk(ast.parse(files[name]))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            imported |= {name.partition(".")[0] for name in names}
    providers = packages_distributions()
    for module in imported - sys.stdlib_module_names - COME_WITH_OTHERS - {"helpers"}:
        assert {line.partition(">=")[0] for line in required} & set(providers[module]), module


def test_a_later_zip_adds_units_and_corrects_untouched_files_but_never_work(course, tmp_path):
    work = tmp_path / "pca-course-work"
    assert unpack(course, [PS2], tmp_path) == [f"New: {LECTURE}", f"New: {NOTEBOOK}"]
    (work / NOTEBOOK).write_text("my answers")
    assert unpack(course, [PS2, "ps3-next"], tmp_path) == [
        "New: lectures/03-next.ipynb",
        "New: ps3-next/ps3-next.ipynb",
    ]

    newer = nbformat.writes(nbformat.v4.new_notebook(metadata={"title": "corrected"}))
    for name in (LECTURE, NOTEBOOK):
        (course.release / name).write_text(newer)
    updated, kept = unpack(course, [PS2], tmp_path)
    [corrected] = (work / PS2 / "corrected").iterdir()
    assert updated == f"Updated: {LECTURE}" and corrected.name in kept
    assert (work / LECTURE).read_text() == corrected.read_text() == newer

    corrected.write_text("my new answers")
    (work / ".delivered.json").write_text("lost")
    unpack(course, [PS2], tmp_path)
    assert ((work / NOTEBOOK).read_text(), corrected.read_text()) == ("my answers", "my new answers")


def test_a_renamed_notebook_is_followed_by_a_fresh_copy(course, tmp_path):
    unpack(course, [PS2], tmp_path)
    (tmp_path / "pca-course-work" / NOTEBOOK).rename(tmp_path / "mine.ipynb")
    assert unpack(course, [PS2], tmp_path) == [f"New: {NOTEBOOK}"]


def test_start_run_from_inside_the_zip_asks_for_it_to_be_unpacked(course, tmp_path):
    (tmp_path / "start.py").write_bytes(contents(build_zip(course, [PS2]))["start.py"])
    done = subprocess.run([sys.executable, tmp_path / "start.py"], capture_output=True, text=True)
    assert done.returncode == 1 and "Unpack the whole zip" in done.stderr
