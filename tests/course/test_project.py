"""Simulated students' projects, from the handout to their feedback."""

import io
import re
import shutil
import zipfile

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell
from sklearn.datasets import load_wine

from helpers.course import cli
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.student_version import released_notebook
from helpers.course.folder import Course
from helpers.course.gradebook.manual.questions import written_questions
from helpers.course.gradebook.status import outcomes
from helpers.course.lms.samples import Person, write_download
from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.marking.answers import SAVED
from helpers.course.marking.views import answer_view
from helpers.course.release.lectures import with_outputs
from helpers.course.shipped import template
from tests.marking.marked_class import Tab
from tests.units.local_run import COURSE

NAME = "project"
SHAPES = {"concrete.csv": (1030, 9), "schools.csv": (420, 14), "computers.csv": (209, 9)}
CODE = {
    "question-code": ['wines = pd.read_csv("my wines.csv")\nwines.shape'],
    "components-code": [
        'pca = prcomp(wines.drop(columns="alcohol"), scale=True)\nscreeplot(pca);',
        "biplot(pca);",
    ],
    "regression-code": [
        'fit = pcr("alcohol ~ .", wines, scale=True, validation="CV", seed=1)\nvalidationplot(fit);',
        "fit.rmsep().round(2)",
    ],
}


def test_the_handout_has_the_three_tables_and_no_rubric():
    problem_set = read_problem_set(COURSE, NAME)
    assert {name: pd.read_csv(io.BytesIO(data)).shape for name, data in problem_set.files.items()} == SHAPES
    text = nbformat.writes(released_notebook(problem_set))
    assert all(name in text and f"{rows:,}" in text for name, (rows, _) in SHAPES.items())
    assert "20 points" in text and "1 point:" not in text and "{{" not in text


def test_each_rubric_adds_up_to_its_points():
    questions = written_questions(read_problem_set(COURSE, NAME), COURSE.config).values()
    totals = [sum(item.points for item in question.scheme.items) for question in questions]
    assert totals == [question.template.points for question in questions] == [4, 6, 6, 4]


def finished_project(folder):
    """The notebook as its student saved it, and their table."""
    notebook = released_notebook(read_problem_set(COURSE, NAME))
    last, cells = notebook.cells.pop(), []
    for cell in notebook.cells:
        own, *added = CODE.get(cell.id, [cell.source.replace("YOUR ANSWER HERE", f"My text about {cell.id}.")])
        cell.source = own
        cells += [cell, *map(new_code_cell, added)]
    notebook.cells = cells
    load_wine(as_frame=True).data.to_csv(folder / "my wines.csv", index=False)
    nbformat.write(notebook, folder / "project.ipynb")
    notebook = with_outputs(folder / "project.ipynb")
    notebook.cells.append(last)
    return nbformat.writes(notebook).encode(), (folder / "my wines.csv").read_bytes()


def graded_projects(root):
    shutil.copy(template() / "nbgrader_config.py", root)
    shutil.copytree(template() / "source" / NAME, root / "source" / NAME)
    (desk := root / "desk").mkdir()
    notebook, table = finished_project(desk)
    with zipfile.ZipFile(both := io.BytesIO(), "w") as archive:
        archive.writestr("my project/project.ipynb", notebook)
        archive.writestr("my project/my wines.csv", table)
    people = [
        Person("Simulated Zip", 1, both.getvalue(), file="my project.zip"),
        Person("Simulated Two", 2, notebook),
        Person("Simulated Two", 2, table, file="my wines.csv"),
        Person("Simulated Forgot", 3, notebook),
    ]
    download = write_download("canvas", NAME, people, root / "submissions.zip")
    for command in (["release"], ["collect", NAME, str(download)], ["grade", NAME, "--jobs", "1"]):
        assert cli.run(command, root) == 0
    return Course(root)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return graded_projects(tmp_path_factory.mktemp("class"))


def student(course, name):
    return next(outcome.student for outcome in outcomes(course, NAME) if name.lower() in outcome.student)


def seen_by_marker(course, name, grade_id):
    queue, whose = AnswerQueue(course, NAME, "prof"), (student(course, name), grade_id)
    [key] = [key for key, answer in queue.answers.items() if (answer.row.student, answer.row.grade_id) == whose]
    view = answer_view(queue, key)
    return str(view["html"]) + "".join(view["related"])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "runs"), [("Zip", True), ("Two", True), ("Forgot", False)])
def test_markers_see_the_figures_and_saved_ones_are_labelled(course, name, runs):
    components, regression = (seen_by_marker(course, name, part) for part in ("components", "regression"))
    assert (components.count("<img"), regression.count("<img")) == (2, 1)
    assert "adjCV" in regression and "My text about regression" in regression
    assert regression.count(SAVED.partition("'")[2]) == (0 if runs else 2)


@pytest.mark.slow
def test_feedback_has_the_students_text_and_the_rubric(course):
    whose = student(course, "Zip")
    Tab(course, NAME).mark(whose, 1, 2, 4)
    assert cli.run(["feedback", NAME], course.root) == 0
    page = (course.feedback / whose / NAME / "project.html").read_text(encoding="utf-8")
    assert "My text about question" in page and re.search("Preparation:.*Split:", page, re.DOTALL)
    assert next(outcome.score for outcome in outcomes(course, NAME) if outcome.student == whose) == 3
