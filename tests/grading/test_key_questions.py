"""What the grader does for the function of a key's question."""

import base64
import io
import shutil

import pytest
from nbformat.v4 import new_code_cell
from PIL import Image

from helpers.course.assignment.simulate import answered, key_of
from helpers.course.folder import Course
from helpers.course.gradebook.graded_work import read_cells
from helpers.course.shipped import template
from tests.grading.scratch_course import read_marks
from tests.pages.small_course import command, parse, write

pytestmark = pytest.mark.slow
PS2 = "ps2-pca-by-hand"
DRAWS = """
calls = []
def plot_components(X, variances, loadings):
    calls.append(len(X))
    fig, ax = plt.subplots()
    ax.scatter(*X.T)
    return ax
"""
UNLABELLED = """
def plot_components(X, variances, loadings):
    fig, ax = plt.subplots()
    ax.scatter(*X.T)
    for step in (loadings * np.sqrt(variances)).T:
        ax.arrow(*X.mean(axis=0), *step)
    ax.set_aspect("equal")
    fig.set_size_inches(6, 4 if len(X) == 5 else 5)
    return ax
"""
SHOWS = """
def plot_components(X, variances, loadings):
    plt.figure(figsize=(4 + abs(X[0, 0]), 4)).subplots().scatter(*X.T)
    plt.show()
"""
ANSWERS = {
    "text": {"variance_along": "def variance_along(X, v):\n    return str(X[0, 0])"},
    "list": {"variance_along": "def variance_along(X, v):\n    return [X[0, 0], 'x']"},
    "object": {"plot_components": "def plot_components(X, v, w):\n    return ValueError(X[0, 0])"},
    "unlisted": {"variance_along": "def variance_along(X, v):\n    return (X @ v).max()", "kept_b": "kept_b = 0.123"},
    "draws": {"plot_components": DRAWS},
    "unlabelled": {"plot_components": UNLABELLED},
    "shows": {"plot_components": SHOWS},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("key")
    shutil.copytree(template() / "source" / PS2, root / "source" / PS2)
    (root / "nbgrader_config.py").touch()
    course = Course(root)
    for student, answers in ANSWERS.items():
        notebook = answered(course, PS2)
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        notebook.cells.append(new_code_cell("print('CALLS', calls)"))
        write(notebook, course.submitted / student / PS2 / f"{PS2}.ipynb")
    command(course, "grade", "--jobs", "1")
    command(course, "feedback")
    return course


@pytest.mark.parametrize("student", ["text", "list", "object"])
def test_what_is_returned_for_a_hidden_input_is_not_quoted(graded, student):
    told = [mark.finding.sentence for mark in read_marks(graded, PS2)[student].points.values() if mark.finding]
    [name] = ANSWERS[student]
    secrets = [str(X[0, 0])[:6] for X, *_ in key_of(graded, PS2).questions[name].cases.values()]
    assert told and not [secret for secret in secrets for sentence in told if secret in sentence], told


def test_with_no_known_cause_feedback_has_an_example_or_the_first_step(graded):
    page = parse(graded.feedback / "unlisted" / PS2 / f"{PS2}.html")
    [example] = page.select(".note pre")
    assert "\nX =\n" in example.text and "your variance  |  right variance" in example.text
    [step] = page.select(".note .prose")
    assert step.text.strip() == f"The first step. {key_of(graded, PS2).kept_b.working[0]}"


def test_each_input_is_run_once_for_all_parts_and_only_the_public_figure_is_shown(graded):
    last = read_cells(graded.autograded / "draws" / PS2 / f"{PS2}.ipynb")[-1]
    assert last["outputs"][0]["text"] == "CALLS [30, 8, 30]\n"  # both hidden clouds, then one public one that fails
    assert len(parse(graded.feedback / "draws" / PS2 / f"{PS2}.html").select("img:not(.given)")) == 1


def test_a_plot_is_drawn_only_at_the_part_that_fails_and_on_a_public_example(graded):
    def pictures(student):
        return [
            (cell["id"], Image.open(io.BytesIO(base64.b64decode(output["data"]["image/png"]))).size)
            for cell in read_cells(graded.autograded / student / PS2 / f"{PS2}.ipynb")
            for output in cell.get("outputs", ())
            if "image/png" in output.get("data", ())
        ]

    assert pictures("text") == []
    assert pictures("unlabelled") == [("plot_components-frame", (480, 320))]  # Only the last example has five points.
    question = key_of(graded, PS2).plot_components
    public, hidden = (
        [int(80 * (4 + abs(X[0, 0]))) for X, *_ in cases.values()] for cases in (question.drawn(1), question.cases)
    )
    assert pictures("shows") == [("plot_components-arrows", (public[0], 320))] and public[0] not in hidden
