import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.course import cli
from helpers.course.init import template
from helpers.course.release.command import problem_set_files
from tests.units.sitting import ASSIGNMENTS, COURSE, HIDDEN, sitting

PS2 = "ps2-pca-by-hand"
NOTEBOOK = f"{PS2}/{PS2}.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    shutil.copytree(template() / "source" / PS2, tmp_path / "source" / PS2)
    shutil.copy(template() / "nbgrader_config.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert cli.main(["release"]) == 0
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_lecture(course, code):
    path = course / "source/lectures/02-pca-by-hand.ipynb"
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(code, id="only")]), path)


def test_the_committed_problem_sets_are_those_of_the_source():
    files = problem_set_files(COURSE, ASSIGNMENTS)
    assert [path for path, content in files.items() if (COURSE.release / path).read_bytes() != content] == []


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_release_holds_no_solution_hidden_test_or_mark_scheme(assignment):
    released = nbformat.read(COURSE.release / assignment / f"{assignment}.ipynb", as_version=4)
    for original, cell in zip(sitting(assignment).notebook.cells, released.cells, strict=True):
        if "MARK SCHEME" in original.source:
            assert cell.source == "YOUR ANSWER HERE"
        elif "BEGIN SOLUTION" in original.source:
            assert cell.source == original.source.partition("### BEGIN SOLUTION")[0] + "# YOUR CODE HERE"
        else:
            assert cell.source == HIDDEN.sub("", original.source)


def test_check_finds_an_edit_on_either_side_and_changes_nothing(course, capsys):
    assert cli.main(["release", "--check"]) == 0
    for side in ("source", "release"):
        edit(course / side / NOTEBOOK, "Two variables" if side == "source" else "Three variables", "Some")
        before = contents(course)
        assert cli.main(["release", "--check"]) == 1
        assert NOTEBOOK in capsys.readouterr().err and contents(course) == before
        assert cli.main(["release"]) == cli.main(["release", "--check"]) == 0


def test_a_stray_file_is_drift(course):
    (course / "release/answers.txt").write_text("6")
    assert cli.main(["release", "--check"]) == 1
    assert cli.main(["release"]) == 0 and not (course / "release/answers.txt").exists()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("### END SOLUTION", ""),
        ("### BEGIN SOLUTION", "### BEGIN SOLUTON"),
        ("### BEGIN HIDDEN TESTS", "### begin hidden tests"),
        ('"grade_id": "kept_b-test"', '"grade_id": "score_a-test"'),
        ('"schema_version": 3', '"schema_version": 9'),
        ('"cells"', "cells"),
    ],
)
def test_a_failed_release_says_why_and_leaves_the_last_one(course, capsys, old, new):
    before = contents(course / "release")
    edit(course / "source" / NOTEBOOK, old, new)
    assert cli.main(["release"]) == 1
    assert f"{PS2}.ipynb" in capsys.readouterr().err and contents(course / "release") == before


@pytest.mark.slow
def test_a_lecture_drifts_with_its_numbers_but_not_with_its_pixels(course):
    picture = "display({'image/png': os.urandom(9).hex(), 'text/plain': 'a figure'}, raw=True)"
    write_lecture(course, f"import os\n{picture}\nprint(6 * 7)")
    assert cli.main(["release", "ps2"]) == 0
    before = contents(course / "release")
    assert cli.main(["release", "--check"]) == cli.main(["release"]) == 0 and contents(course / "release") == before
    edit(course / "release/lectures/02-pca-by-hand.ipynb", '"42\\n"', '"43\\n"')
    assert cli.main(["release", "--check"]) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "cause"), [("1 / 0", "ZeroDivision"), ("import warnings; warnings.warn('x')", "warning")]
)
def test_a_lecture_that_fails_or_warns_is_not_released(course, capsys, code, cause):
    write_lecture(course, code)
    assert cli.main(["release"]) == 1
    assert cause in capsys.readouterr().err and not (course / "release/lectures").exists()
