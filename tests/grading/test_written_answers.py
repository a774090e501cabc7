"""Any prose that might be a written answer reaches a marker, and a notebook of release 1.0 is not taken for damage."""

import json
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.checks.notebook.cells import squeezed
from helpers.course import cli
from helpers.course.assignment import simulate
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.student_version import released_notebook
from helpers.course.folder import Course
from helpers.course.submissions.rebuild import rebuild_submission
from tests.student.unit_two import CHECKOUT, PS2

FIRST, LAST = "explain-last-component", "explain-round-cloud"
WORDS = "The eigenvalues are nearly equal, so noise decides the direction of the first component."


@pytest.fixture(scope="module")
def ps2():
    return read_problem_set(Course(CHECKOUT), PS2)


@pytest.fixture
def notebook(ps2):
    return released_notebook(ps2)


def at(notebook, name):
    return [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in notebook["cells"]].index(name)


def stripped(notebook):
    cells = [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in notebook["cells"]]
    return {"cells": cells}


def rebuilt(ps2, notebook, **files):
    return rebuild_submission({ps2.file_name: json.dumps(notebook).encode()} | files, ps2)


def written(result):
    steps = (step for step in result.steps if step.template and step.template.role == "written" and not step.is_blank)
    return {step.template.grade_id: squeezed(step.cell.text) for step in steps}


def added(cell, name, offset):
    return lambda notebook: notebook.cells.insert(at(notebook, name) + offset, cell)


def typed(change, name, offset):
    def type_in(notebook):
        cell = notebook.cells[at(notebook, name) + offset]
        cell.source = change(cell.source)

    return type_in


PLACES = {
    "comment": added(new_code_cell(f"x = 1\n# {WORDS}"), LAST, 1),
    "string": added(new_code_cell(f'"""{WORDS}"""'), LAST, 0),
    "printed": added(new_code_cell(f"print({WORDS!r})"), LAST, 1),
    "prose-as-code": added(new_code_cell(WORDS), LAST, 1),
    "text-below": added(new_markdown_cell(WORDS), LAST, 1),
    "end-of-prompt": typed(lambda text: f"{text} {WORDS}", LAST, -1),
    "within-prompt": typed(lambda text: text.replace("agree?", f"agree? {WORDS}"), LAST, -1),
    "next-heading": typed(lambda text: f"{WORDS}\n\n{text}", LAST, 1),
    "in-the-last-cell": typed(lambda text: f"{text}\n# {WORDS}", "hand-in", 0),
    "at-the-end": added(new_markdown_cell(WORDS), "hand-in", 1),
    "under-other-code": typed(lambda text: f"equal_weights = 0.9\n# {WORDS}", "equal_weights", 0),
    "at-the-top": added(new_code_cell(f"# {WORDS}"), "setup", 0),
    "with-the-other-answer": typed(lambda text: f"{text}\n\n**4f:** {WORDS}", FIRST, 0),
}


@pytest.mark.parametrize("saved", [dict, stripped])
@pytest.mark.parametrize("place", PLACES)
def test_an_answer_reaches_the_marker_wherever_it_was_typed(ps2, notebook, place, saved):
    notebook.cells[at(notebook, FIRST)].source = "PC3 hardly varies."
    PLACES[place](notebook)
    answers = written(rebuilt(ps2, saved(notebook)))
    assert WORDS in answers[LAST] and "Two labs" not in answers[LAST]
    assert (answers[FIRST] == "PC3 hardly varies.") != (place == "with-the-other-answer")


def test_an_answer_goes_on_in_a_second_cell_with_the_pictures_of_both(ps2, notebook):
    first, second = ({"image.png": {"image/png": data}} for data in "AB")
    notebook.cells[at(notebook, FIRST)].update(source="One ![](attachment:image.png)", attachments=first)
    added(new_markdown_cell("two ![](attachment:image.png)", attachments=second), FIRST, 1)(notebook)
    result = rebuilt(ps2, notebook)
    assert written(result)[FIRST] == "One ![](attachment:image.png) two ![](attachment:1-image.png)"
    (cell,) = (step.cell for step in result.steps if step.template and step.template.grade_id == FIRST)
    assert cell.attachments == {"image.png": {"image/png": "A"}, "1-image.png": {"image/png": "B"}}


def test_see_below_brings_the_text_at_the_end(ps2, notebook):
    notebook.cells[at(notebook, FIRST)].source = "See the end."
    notebook.cells.append(new_markdown_cell(WORDS))
    assert WORDS in written(rebuilt(ps2, notebook))[FIRST]


def test_working_code_is_no_answer(ps2, notebook):
    added(new_code_cell("# print(np.linalg.eigh(S), 'the values and the vectors')\nv = d['thigh']"), FIRST, 1)(notebook)
    result = rebuilt(ps2, notebook)
    assert not (written(result) or result.notes or result.review_flags)


def test_comments_within_an_answers_code_are_no_written_answer(ps2):
    notebook = simulate.answered(Course(CHECKOUT), PS2)
    for name in (FIRST, LAST):
        notebook.cells[at(notebook, name)].source = "YOUR ANSWER HERE"
    assert not written(rebuilt(ps2, notebook))


def test_a_document_beside_a_blank_answer_goes_to_a_person(ps2, notebook):
    assert rebuilt(ps2, notebook, **{"4e.PDF": b"%PDF"}).review_flags == [
        "A written answer is blank, and may be in “4e.PDF”."
    ]


@pytest.mark.parametrize("saved", [dict, stripped])
def test_an_untouched_notebook_of_release_1_0_has_nothing_to_repair(tmp_path, saved):
    shutil.unpack_archive(Path(__file__).parents[1] / "course" / "class-1.0.zip", tmp_path)
    handout = json.loads((tmp_path / "release" / PS2 / f"{PS2}.ipynb").read_bytes())
    assert cli.run(["update"], tmp_path) == 0
    result = rebuilt(read_problem_set(Course(tmp_path), PS2), saved(handout))
    assert result.notes == ["The nbgrader metadata had been stripped, and was restored."] * (saved is stripped)
    assert not (result.review_flags or result.risks or result.work())


def test_the_model_answer_word_for_word_goes_to_a_person_and_own_words_do_not(ps2, notebook):
    cell = notebook.cells[at(notebook, FIRST)]
    cell.source = WORDS
    assert not rebuilt(ps2, notebook).review_flags
    cell.source = (
        "I think that " + next(template.model for template in ps2.templates if template.grade_id == FIRST).upper()
    )
    [flag] = rebuilt(ps2, notebook).review_flags
    assert "of the model answer" in flag
