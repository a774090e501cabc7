"""Work is marked on the question that its student saw, or else goes to a person."""

import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_output

from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.simulate import answered
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.shipped import template
from helpers.course.submissions.rebuild import rebuild_submission
from tests.pages.small_course import NAME, RIGHT, command, filled_in, small_course, write

PS2 = "ps2-pca-by-hand"


def cell(notebook, name):
    return next(each for each in notebook.cells if each.id == name)


def graded(course, assignment, notebooks):
    for student, notebook in notebooks.items():
        write(notebook, course.submitted / student / assignment / f"{assignment}.ipynb")
    command(course, "grade", "--jobs", "1")
    return {each.student: each for each in outcomes(course, assignment)}


@pytest.mark.slow
def test_a_point_lost_on_a_reworded_question_goes_to_review(tmp_path):
    course = small_course(tmp_path)
    work = {name: filled_in(course, RIGHT | {"mean": "mean = 2"}) for name in ("old", "stripped")}
    work["stripped"].metadata.clear()
    work["right"] = filled_in(course, RIGHT)
    source = course.source_notebook(NAME)
    source.write_text(source.read_text(encoding="utf-8").replace("Find it.", "Find the sum over 3."), encoding="utf-8")
    work["new"] = filled_in(course, RIGHT | {"mean": "mean = 2"})
    next(each for each in work["new"].cells if "### 1a" in each.source).source += "\n\nA note to myself."
    found = graded(course, NAME, work)
    statuses = {student: each.status for student, each in found.items()}
    assert statuses == {"old": "needs-review", "stripped": "needs-review", "right": "graded", "new": "graded"}
    assert "The text of 1a in this notebook differs" in " ".join(found["old"].notes)


@pytest.mark.slow
@pytest.mark.parametrize("deleted", ["nothing", "setup-checks"])
def test_a_sentence_that_was_taken_out_of_a_question_is_noticed_without_the_folded_cell_too(tmp_path, deleted):
    shutil.copytree(template() / "source" / PS2, tmp_path / "source" / PS2)
    (tmp_path / "nbgrader_config.py").write_text('c.Course.numbers = "standard"\n')
    course = Course(tmp_path)
    source = nbformat.read(course.source_notebook(PS2), 4)
    unchanged = answered(course, PS2)
    original = (prompt := next(each for each in source.cells if "### 3a" in each.source)).source
    prompt.source += "\n\nDivide by n."
    write(source, course.source_notebook(PS2))
    old = answered(course, PS2)
    prompt.source = original
    write(source, course.source_notebook(PS2))
    for notebook, reworded in ((unchanged, []), (old, ["variance_along"])):
        notebook.cells = [each for each in notebook.cells if each.id != deleted]
        rebuilt = rebuild_submission({"a.ipynb": nbformat.writes(notebook).encode()}, read_problem_set(course, PS2))
        assert [name for risk in rebuilt.risks for name in risk.names] == reworded


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    root = tmp_path_factory.mktemp("own")
    shutil.copytree(template() / "source" / PS2, root / "source" / PS2)
    (root / "nbgrader_config.py").write_text('c.Course.numbers = "student"\nc.Course.seed = "test"\n')
    return Course(root)


def seen_by(course, student_id):
    """Right work, saved with the prompts that this id gives."""
    notebook = answered(course, PS2, student_id=student_id)
    for name, text in read_problem_set(course, PS2).own_prompts(student_id).items():
        cell(notebook, name).outputs = [new_output("display_data", {"text/markdown": text})]
    return notebook


@pytest.mark.slow
def test_points_lost_to_a_changed_id_go_to_review(own):
    work = {"same": seen_by(own, "s1"), "corrected": seen_by(own, "s22"), "again": answered(own, PS2, student_id="s3")}
    cell(work["corrected"], "student-id").source = 'student_id = "s2"'
    cell(work["again"], "student-id").source = 'student_id = "s33"'
    work["again"].cells.insert(6, new_code_cell('student_id = "s3"'))
    found = graded(own, PS2, work)
    assert (found["same"].status, found["same"].score) == ("graded", 25)
    assert found["corrected"].status == found["again"].status == "needs-review"
    assert "other numbers or words than its id gives" in " ".join(found["corrected"].notes)
    assert "`student_id` is set again" in " ".join(found["again"].notes)


@pytest.mark.slow
def test_the_next_day_a_prompt_survives_and_a_new_id_and_an_unsaved_answer_are_noticed(own, tmp_path):
    saved = seen_by(own, "s22")
    prompt = next(each for each in saved.cells if each.id.startswith("own-"))
    cell(saved, "student-id").source = 'student_id = "s2"'
    write(saved, tmp_path / f"{PS2}.ipynb")
    set_up = [cell(saved, "setup-checks").source, 'student_id = "s22"', prompt.source]
    typed = ["diagonal_variance = 1234", prompt.source, *set_up, 'student_id = "s2"', saved.cells[-1].source]
    session = nbformat.v4.new_notebook(cells=list(map(new_code_cell, typed)))
    NotebookClient(session, resources={"metadata": {"path": tmp_path}}).execute()
    _, before_set_up, *_, new_id, last = session.cells
    assert before_set_up.outputs[-1].data["text/markdown"] == prompt.outputs[0].data["text/markdown"]
    assert "Your id has changed from “s22” to “s2”" in new_id.outputs[0].text
    said = "".join(output.text for output in last.outputs)
    assert "Your numbers may not be those of your id" in said and "Changed since you saved" in said
