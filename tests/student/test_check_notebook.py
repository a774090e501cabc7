import os
import random
from copy import deepcopy
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell

from helpers.checks import check_notebook, handin_review, handin_run
from helpers.checks.handin_cells import damage, slots
from tests.pages.small_course import NAME, RIGHT, filled_in, small_course, write


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Save a notebook, and return what its last cell says. `history` is what the student has run."""

    def check(notebook, file_name=f"{NAME}.ipynb", history=()):
        shell = SimpleNamespace(
            user_ns={}, starting_dir=tmp_path, history_manager=SimpleNamespace(input_hist_raw=history)
        )
        monkeypatch.setattr(handin_review, "get_ipython", lambda: shell)
        monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
        if notebook:
            write(notebook, tmp_path / file_name)
        check_notebook(NAME)
        return capsys.readouterr().out

    return check


def position(notebook, name):
    return [cell.id for cell in notebook.cells].index(name)


def test_finished_work_is_ready_under_any_name_and_the_latest_copy_is_the_one_checked(course, check, tmp_path):
    os.utime(write(filled_in(course, {}), tmp_path / f"{NAME}.ipynb"), (0, 0))
    (tmp_path / "broken.ipynb").write_text("{")
    (tmp_path / "list.ipynb").write_text("[]")
    said = check(filled_in(course, RIGHT), "mine (1).ipynb", history=["mean = 1", "mean = 3"])
    assert f"not checked: {NAME}.ipynb" in said
    assert "Ready to hand in: mine (1).ipynb. 3 of 3 visible checks pass." in said
    assert "Hidden tests are still to come" in said and "•" not in said


def test_it_lists_what_is_unsaved_unanswered_failing_and_damaged(course, check):
    notebook = filled_in(course, {"mean": "mean = -1", "centre-length": "pass"})
    notebook.cells[position(notebook, "mean-test")].metadata.tags = ["skip-execution"]
    notebook.cells.append(new_code_cell("1 / 0"))
    said = check(notebook, history=["mean = 3"])
    assert "check again):\n  • 1a." in said
    assert "Not answered yet:\n  • 1b. Centring\n  • 1c. Why?\n\n" in said
    assert "The mean is positive. See lecture 1, “Means”.\n  • The cell that starts “1 / 0”: ZeroDivisionError" in said
    assert "Damaged:\n  • The check cell of 1b. Centring has been edited." in said
    assert "Not ready yet. 0 of 3 visible checks pass." in said


def test_a_notebook_stripped_of_its_metadata_is_still_run(course, check):
    notebook = filled_in(course, RIGHT | {"mean": "mean = -1"})
    for part in (notebook, *notebook.cells):
        part.metadata = {}
    said = check(notebook)
    assert "metadata is gone" in said and "The mean is positive." in said and "Not ready yet." in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [("while True: pass", "ran for more than 20 seconds"), ("import os; os._exit(1)", "Python stopped here")],
)
def test_a_hang_or_a_crash_is_placed_and_explained(course, check, monkeypatch, code, message):
    monkeypatch.setattr(handin_run, "CELL_SECONDS", 20)
    said = check(filled_in(course, RIGHT | {"centre": code}))
    assert "The answer cell of 1b. Centring: " in said and message in said
    assert "were not checked" in said and "Not ready yet. 1 of 3" in said


def test_with_nothing_saved_it_asks_for_a_save(check):
    assert "Save the notebook" in check(None)


def test_it_is_silent_while_the_notebook_is_graded(course, check, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert check(filled_in(course, {})) == ""


@pytest.mark.parametrize(
    ("harm", "sentence"),
    [
        (lambda cells, at: cells.pop(at), "is missing."),
        (lambda cells, at: cells.append(deepcopy(cells[at])), "is there 2 times. Keep one."),
        (lambda cells, at: cells[at].update(cell_type="raw"), "is no longer a code cell. Change its type back."),
        (lambda cells, at: cells[at].update(source="pass"), "has been edited. Grading uses the original."),
        (lambda cells, at: cells.insert(0, cells.pop(at)), "is above its answer. Move it back."),
    ],
)
def test_each_kind_of_damage_has_its_sentence(course, harm, sentence):
    notebook = filled_in(course, {})
    released = slots(notebook.cells)
    harm(notebook.cells, position(notebook, "centre-values"))
    assert damage(released, notebook.cells) == [f"The check cell of 1b. Centring {sentence}"]


def test_answering_adding_cells_and_an_editors_tidying_are_not_damage(course):
    released, answered, chance = slots(filled_in(course, {}).cells), filled_in(course, RIGHT), random.Random(2)
    for _ in range(20):
        cells = deepcopy(answered.cells)
        for cell in chance.sample(cells, 4):
            cell.source = cell.source.replace("\n", " \r\n") + "\n"
        chance.choice(cells).metadata = {}
        cells.insert(chance.randrange(len(cells)), new_code_cell("x = 1"))
        assert damage(released, cells) == []
