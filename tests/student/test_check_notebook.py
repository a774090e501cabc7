import base64
import io
import json
import os
import pickle
import sys
import time
import zlib
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.checks import check_notebook, kernel
from helpers.checks.check_data import PACKED
from helpers.checks.handin import review
from helpers.checks.notebook.environment_errors import BY_POSITION, environment_error_of
from helpers.checks.notebook.manifest import COMMENT
from helpers.course.assignment import simulate
from helpers.course.folder import Course
from tests.pages.small_course import NAME, RIGHT, filled_in, small_course, write
from tests.student.unit_two import CHECKOUT, PS2, unit_two


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Save a notebook, and return what its last cell says. The student ran some code before saving, and some after."""

    def check(notebook, file_name=f"{NAME}.ipynb", before=(), after=(), name=NAME):
        history = SimpleNamespace(input_hist_raw=[*before, *after])
        shell = SimpleNamespace(user_ns={}, starting_dir=tmp_path, history_manager=history)
        monkeypatch.setattr(kernel, "running_shell", lambda: shell)
        monkeypatch.setattr(review, "run_at", dict.fromkeys(before, 1) | dict.fromkeys(after, time.time() + 60))
        monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
        if notebook:
            write(notebook, tmp_path / file_name)
        check_notebook(name)
        return capsys.readouterr().out

    return check


def position(notebook, name):
    return [cell.id for cell in notebook.cells].index(name)


def test_finished_work_is_ready_under_any_name_though_it_was_edited_since_it_ran(course, check, tmp_path):
    os.utime(write(filled_in(course, {}), tmp_path / f"{NAME}.ipynb"), (0, time.time() + 60))
    (tmp_path / "broken.ipynb").write_text("{")
    (tmp_path / "list.ipynb").write_text("[]")
    (tmp_path / "random.py").write_text("1 / 0")
    (tmp_path / "mine.py").write_text("import random\nthree = 3")
    notebook = filled_in(course, RIGHT | {"mean": "from mine import three\nmean = three"})
    del notebook.cells[position(notebook, "mean-test")]
    said = check(notebook, "mine (1).ipynb", before=["mean = 1"])
    assert f"should not be handed in: {NAME}.ipynb" in said and "in too:\n  • mine.py\n" in said
    assert "restored: the check of 1a." in said and "1c: “Because $\\bar x$ moves.”" in said
    assert "Ready to hand in: mine (1).ipynb. 3 of 3 visible checks pass." in said


def test_it_lists_what_is_at_risk_first_and_then_what_is_unsaved_unanswered_and_failing(course, check):
    outdated = "import warnings, absent_package\nwarnings.warn('Use iloc.', FutureWarning)\nmean = -1"
    notebook = filled_in(course, {"mean": outdated})
    notebook.cells[position(notebook, "mean-test")].metadata.tags = ["skip-execution"]
    notebook.cells.append(new_code_cell("1 / 0"))
    _, risky, unsaved, unanswered, failing, package, errors, verdict, *_ = check(notebook, after=["mean = 3"]).split(
        "\n\n"
    )
    assert risky.endswith("works here:\n  • The answer to 1a: A newer library may refuse this. Use iloc.")
    assert "The answer to 1a: Save the notebook" in unsaved
    assert unanswered == "Not answered yet:\n  • 1b\n  • 1c"
    assert failing == "Failing:\n  • 1a: The mean is positive. See lecture 1, “Means”."
    assert "`absent_package` is not among the course's packages" in package
    assert "starts “1 / 0”: ZeroDivisionError" in errors
    assert verdict == "Not ready yet. 0 of 3 visible checks pass."


def test_a_package_that_only_the_student_has_is_named(course, check):
    said = check(filled_in(course, RIGHT | {"mean": "import pytest, PIL\nmean = pytest.approx(3).expected"}))
    assert "works here:\n  • The answer to 1a: `pytest` is not among" in said and "PIL" not in said
    assert "Not ready yet. 2 of 3" in said


def test_a_notebook_without_a_manifest_is_still_checked(course, check):
    notebook = filled_in(course, {})
    notebook.metadata.pca_course = {"format": 1, "assignment": NAME}
    notebook.cells[position(notebook, "mean")].source = "mean = 3"
    notebook.cells.insert(position(notebook, "explain-why") + 1, new_markdown_cell("It moves."))
    said = check(notebook)
    assert "• 1b: Not answered." in said and "1c: “It moves.”" in said and "Not ready yet. 1 of 3" in said


def test_the_check_data_and_the_manifest_are_stored_once_and_their_loss_is_explained(check):
    notebook = simulate.answered(Course(CHECKOUT), PS2)
    folded = notebook.cells[position(notebook, "setup-checks")]
    packed, manifest = PACKED.search(folded.source)[1], COMMENT.search(folded.source)[1]
    assert [json.dumps(notebook).count(each[:100]) for each in (packed, manifest)] == [1, 1]
    assert packed[:100].encode() not in zlib.decompress(base64.b64decode(manifest))
    folded.source = folded.source.replace(packed, "")
    assert "The folded set-up cell is missing or changed" in check(notebook, name=PS2)
    notebook.cells.remove(folded)
    assert "The folded set-up cell is missing or changed" in check(notebook, name=PS2)


def test_a_notebook_with_no_record_at_all_is_still_run(course, check):
    notebook = filled_in(course, RIGHT | {"mean": "mean = -1"})
    for part in (notebook, *notebook.cells):
        part.metadata = {}
    said = check(notebook)
    assert "lost its record" in said and "The mean is positive." in said and "Not ready yet." in said


def test_with_nothing_saved_it_asks_for_a_save(check):
    assert "Save the notebook" in check(None)


def test_it_is_silent_while_the_notebook_is_graded(course, check, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert check(filled_in(course, {})) == ""


def test_a_position_in_a_series_is_a_matter_of_versions_and_a_wrong_label_is_not():
    import pandas as pd

    def environment_error(key):
        with pytest.raises((KeyError, IndexError)) as raised:
            pd.Series([1.0], index=["PC1"])[key]
        return environment_error_of(raised.value)

    assert environment_error("PC2") is None and environment_error(5) is None
    if pd.__version__ >= "3":
        assert environment_error(0).subject == environment_error([0]).subject == BY_POSITION


def test_an_empty_file_is_not_taken_for_a_call_of_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    for call, kind in ((input, "input"), (lambda: pickle.loads(b""), None)):
        with pytest.raises(EOFError) as raised:
            call()
        assert getattr(environment_error_of(raised.value), "kind", None) == kind


@pytest.mark.slow
def test_it_keeps_to_the_time_limit_that_the_instructor_set(tmp_path, check):
    course = small_course(tmp_path / "course")
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Grading.cell_seconds = 2\n")
    said = check(filled_in(Course(course.root), RIGHT | {"mean": "import time\ntime.sleep(20)\nmean = 3"}))
    assert "1a: Your cell stopped. It ran for longer than the 2 seconds that grading allows." in said
    assert "Not ready yet. 2 of 3" in said


@pytest.mark.slow
def test_a_hosted_notebook_is_checked_from_colab_or_else_from_what_was_run(check, monkeypatch):
    notebook = simulate.answered(Course(CHECKOUT), PS2)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    said = check(None, before=[*code, "gene_components = 1 / 0", "n = 11", "gene_components = n"], name=PS2)
    assert "the code that you have run" in said and "Your code is ready to hand in" in said and "•" not in said

    cells = [{"cell_type": cell.cell_type, "source": cell.source} for cell in notebook.cells]
    colab = SimpleNamespace(blocking_request=lambda *_, **__: {"ipynb": {"cells": cells}})
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    monkeypatch.setitem(sys.modules, "google.colab._message", colab)
    said = check(None, name=PS2)
    assert "4f: “This is a simulated answer." in said and "Ready to hand in: download the notebook" in said


@pytest.mark.slow
def test_a_student_with_no_id_is_told_what_to_do_and_that_works(tmp_path, check):
    course = unit_two(tmp_path / "course")
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.Course.numbers = "student"\nc.Course.seed = "a secret of this class"\n')
    notebook = simulate.answered(Course(course.root), PS2, student_id="Jo Roe")
    at = position(notebook, "student-id")
    del notebook.cells[at]
    said = check(notebook, name=PS2)
    assert "No id:\n  • Type your id" in said and "Not ready yet.\n" in said and "Failing" not in said
    notebook.cells.insert(at - 1, new_code_cell('student_id = "Jo Roe"'))
    said = check(notebook, name=PS2)
    assert "Ready to hand in" in said and "numbers of the id “joroe”" in said


def test_the_old_copy_names_the_newest_correction(check, tmp_path, tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("corrected"))
    old, source = filled_in(course, RIGHT), course.source_notebook(NAME)
    write(filled_in(course, {}), tmp_path / "corrected" / f"{NAME}-correction-9.ipynb")
    source.write_text(source.read_text(encoding="utf-8").replace("Find it.", "Find the mean."), encoding="utf-8")
    write(filled_in(course, {}), tmp_path / "corrected" / f"{NAME}-correction-10.ipynb")
    said = check(old)
    assert f"marks you on corrected/{NAME}-correction-10.ipynb" in said and "Not ready yet" in said
    assert "Ready to hand in" in check(filled_in(course, RIGHT))
