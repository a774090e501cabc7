import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.course import cli
from helpers.course.new_class import seed_setting
from helpers.course.release import publish
from helpers.course.release.contents import problem_set_files
from helpers.course.shipped import template
from tests.units.local_run import ASSIGNMENTS, COURSE, local_run

PS2 = "ps2-pca-by-hand"
NOTEBOOK = f"{PS2}/{PS2}.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Starting the grader takes seconds, so the model answers are left to tests/course/test_own_course.py."""
    monkeypatch.setattr(publish, "failing_models", lambda *_: {})
    shutil.copytree(template() / "source" / PS2, tmp_path / "source" / PS2)
    shutil.copy(template() / "nbgrader_config.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert cli.main(["release"]) == 0
    return tmp_path


def add_seed(folder):
    with (folder / "nbgrader_config.py").open("a", encoding="utf-8") as settings:
        settings.write(seed_setting())


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "cache" not in path.parts}


def write_lecture(course, code, name="02-pca-by-hand"):
    path = course / f"source/lectures/{name}.ipynb"
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(code, id="only")]), path)


@pytest.mark.slow
def test_the_committed_problem_sets_are_those_of_the_source():
    files = problem_set_files(COURSE, COURSE.assignments())
    assert [path for path, content in files.items() if (COURSE.release / path).read_bytes() != content] == []


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_release_holds_no_solution_hidden_test_mark_scheme_or_key(assignment):
    assert [path.name for path in (COURSE.release / assignment).glob("[!.]*")] == [f"{assignment}.ipynb"]
    released = nbformat.read(COURSE.release / assignment / f"{assignment}.ipynb", as_version=4)
    for each, cell in zip(local_run(assignment).problem_set.templates, released.cells, strict=True):
        if "MARK SCHEME" in each.model:
            assert cell.source == "YOUR ANSWER HERE"
        elif "BEGIN SOLUTION" in each.model:
            assert cell.source == each.model.partition("### BEGIN SOLUTION")[0] + "# YOUR CODE HERE"
        elif each.grade_id != "setup-checks":
            assert cell.source == each.model.rpartition("### END HIDDEN TESTS\n")[2] and "{{" not in cell.source


def zipped(course, name, practice=False):
    with zipfile.ZipFile(course / "dist" / name) as archive:
        paths = {path.partition("originals/")[2].removesuffix(".original") for path in archive.namelist()} - {""}
    return {path for path in paths if path.startswith("practice/") == practice}


def test_only_the_files_that_students_need_leave_the_instructor(course):
    files = {"answers.py": "SECRET = 1", "tools.py": "import more", "more.py": "", "own.csv": "a", "truth.csv": "b"}
    for name, text in files.items():
        (course / "source" / PS2 / name).write_text(text)
    edit(course / "source" / NOTEBOOK, "import numpy as np", "import numpy as np, tools")
    edit(course / "source" / NOTEBOOK, "key.kept_b.check(", "import answers; open('truth.csv'); key.kept_b.check(")
    assert cli.main(["release"]) == 0
    wanted = {NOTEBOOK, f"{PS2}/tools.py", f"{PS2}/more.py", f"{PS2}/own.csv"}
    assert (
        zipped(course, "pca-course-ps2.zip")
        == wanted
        == {f"{PS2}/{p.name}" for p in (course / "release" / PS2).iterdir()}
    )
    beside = {f"practice/{name}" for name in ("02-pca-by-hand.ipynb", "review.ipynb", "tools.py", "more.py", "own.csv")}
    assert zipped(course, "pca-course-ps2.zip", practice=True) == beside


def test_headings_and_totals_follow_the_points(course):
    path = course / "source" / NOTEBOOK
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if "round-cloud" not in cell.id and "kept" not in cell.id]
    by_id = {cell.id: cell for cell in notebook.cells}
    by_id["score_a-test"].metadata.nbgrader.points = 2.5
    by_id["ask-loading-a"].source = by_id["ask-loading-a"].source.replace("{{points}}", "9 points")
    nbformat.write(notebook, path)
    assert cli.main(["release"]) == 0
    text = (course / "release" / NOTEBOOK).read_text(encoding="utf-8")
    assert "28.5 points, of which 25.5 are" in text and "score (2.5 points)" in text and "of PC1 (2 points)" in text


def test_a_resit_has_a_zip_of_its_own_and_a_short_name_is_then_ambiguous(course, capsys):
    shutil.copytree(course / "source" / PS2, course / "source/ps2-resit")
    assert cli.main(["release", PS2]) == cli.main(["release", "ps2-resit"]) == 0
    assert zipped(course, f"pca-course-{PS2}.zip") == {NOTEBOOK}
    assert zipped(course, "pca-course-ps2-resit.zip") == {f"ps2-resit/{PS2}.ipynb"}
    assert cli.main(["release", "ps2"]) == 1 and "ambiguous" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (NOTEBOOK, "{{genes}}", "{{gens}}", "'gens', which no problem"),
        (NOTEBOOK, "{{rule}}", "No rule.", "variances_a bans eig"),
        (f"{PS2}/key/more_genes_than_samples.py", '"gene_components"', '"genes"', "a question gene_components"),
        (f"{PS2}/key/more_genes_than_samples.py", "samples - 1, genes", "samples - 1, jeans", "samples.py, line"),
        ("../nbgrader_config.py", 'numbers = "standard"', 'numbers = "each"', "it has 'each'"),
        ("../nbgrader_config.py", 'numbers = "standard"', 'numbers = "class"', "c.Course.seed"),
    ],
)
def test_a_notebook_and_key_that_disagree_are_refused(course, capsys, file, old, new, cause):
    edit(course / "source" / file, old, new)
    assert cli.main(["release"]) == 1 and cause in capsys.readouterr().err


@pytest.mark.slow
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
def test_a_killed_release_loses_no_other_set_and_is_finished_by_the_next(course, monkeypatch):
    def kill_after_one(path, content, write=publish.write_whole):
        write(path, content)
        raise KeyboardInterrupt

    shutil.copytree(course / "source" / PS2, course / "source/ps1-other")
    (course / "release/ps1-other").mkdir()
    (course / "release/ps1-other/kept.txt").write_text("kept")
    before = contents(course / "release")
    shutil.rmtree(course / "release" / PS2)
    shutil.rmtree(course / "release/practice")
    with monkeypatch.context() as patch:
        patch.setattr(publish, "write_whole", kill_after_one)
        assert cli.main(["release", "ps2"]) == 130
    assert cli.main(["release", "ps2"]) == 0 and contents(course / "release") == before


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


@pytest.mark.slow
def test_a_lecture_of_ones_own_is_released_and_zipped(course):
    write_lecture(course, "print(1)", "guest-talk")
    assert cli.main(["release", "ps2"]) == 0
    assert zipped(course, "pca-course-ps2.zip") == {NOTEBOOK, "lectures/guest-talk.ipynb"}


def test_a_set_that_is_deleted_from_source_leaves_release_and_the_zips(course, capsys):
    assert cli.main(["new", "hw", "--from", "ps2:4f"]) == 0
    shutil.rmtree(course / "source" / PS2)
    assert cli.main(["release", "hw"]) == 0 and "no longer hands out" in capsys.readouterr().out
    assert [path.name for path in (course / "release").rglob("*.ipynb")] == ["hw.ipynb"]
    assert [path.name for path in (course / "dist").iterdir()] == ["pca-course-hw.zip"]
