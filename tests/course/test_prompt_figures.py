"""A figure that is drawn from the seed reaches every place where its prompt goes."""

import re
import shutil

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.checks.prompt_figures import DRAWN, FIGURE, picture, with_alt_texts, with_pictures
from helpers.course import cli
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.marking.views import question_view
from helpers.course.pages import markup
from helpers.course.release.lectures import with_outputs
from helpers.course.shipped import template
from helpers.plots import from_numbers
from helpers.questions import Draw
from tests.course.test_release import add_seed, edit

NAME = "ps10-figure"
ROWS = {"a (cm)": [0.6, -0.3], "b": [0.5, 0.7], "c": [-0.4, 0.2]}
NUMBERS = {
    "cloud": {"covariance": [[2, 1], [1, 2]], "seed": 1, "lines": {"A": 45}},
    "scree": {"shares": [70, 20, 10]},
    "loadings": {"loadings": ROWS, "shares": [70, 20]},
    "biplot": {"scores": {"A": [1, 2], "B": [-1, -2]}, "loadings": ROWS, "shares": [70, 20]},
    "circle": {"correlations": ROWS, "shares": [70, 20]},
    "validation": {"rmsep": [5, 3, 4], "se": [1, 0.5, 0.5]},
    "cv": {"lambdas": [0.1, 1, 10], "error": [5, 3, 4], "se": [1, 0.5, 0.5]},
    "path": {"lambdas": [0.1, 1], "slopes": ROWS},
    "outliers": {"distances": {"A": [1, 2], "B": [9, 1]}, "limits": [6, 3], "k": 2},
}
KEY = """
from helpers.questions import Key, Numbers, problem

key = Key(globals())


@problem
def bars(draw):
    first = draw.given("first", 70, lambda: draw.whole(5100, 9000) / 100)
    draw.figure("scree", "scree", shares=[first, 100 - first], alt=f"Two bars; the first is {first}%.")
    second = Numbers("second", 100 - first, "share", see=(4, "The scree plot"))
    second.margin("the step between the bars", 2 * first - 100, 10)
    return [second]
"""


def figure(kind, alt="A plot", **numbers):
    draw = Draw("seed")
    draw.figure("it", kind, alt=alt, **numbers)
    return draw.values["it"]


@pytest.mark.parametrize("kind", from_numbers.PLOTS)
def test_each_kind_is_drawn_and_leaves_no_figure_open(kind):
    before = plt.get_fignums()
    assert picture(FIGURE.fullmatch(figure(kind, **NUMBERS[kind]))["plot"]).startswith(b"\x89PNG")
    assert plt.get_fignums() == before


def test_the_last_bits_of_a_number_change_nothing():
    texts = {figure("scree", shares=np.array([70.125, 0.0]) + error) for error in (-1e-13, 0, 1e-13)}
    assert len(texts) == 1


def test_a_page_draws_the_authors_figure_and_never_a_students():
    text = figure("scree", 'Bars of "70" & 30', shares=[70, 30])
    assert re.search(r'<img [^>]*src="data:image/png[^>]* alt="Bars of &quot;70&quot; &amp; 30">', markup.prompt(text))
    assert "<img" not in markup.answer(text) + markup.answer(with_pictures(text))
    assert with_alt_texts(with_pictures(text)) == with_alt_texts(text) == '*Figure: Bars of "70" & 30*'


@pytest.mark.parametrize("alt", ["", "Bars [70, 30]"])
def test_a_figure_needs_a_plain_alt_text(alt):
    with pytest.raises(ValueError, match="alt text"):
        figure("scree", alt, shares=[70, 30])


def class_with_a_figure(root, mode):
    def graded(make, name, text, points=None, **kind):
        mark = {"grade_id": name, "grade": bool(points), "solution": False, "locked": False, "schema_version": 3}
        return make(text, id=name, metadata={"nbgrader": mark | kind | ({"points": points} if points else {})})

    shutil.copy(template() / "nbgrader_config.py", root)
    edit(root / "nbgrader_config.py", 'numbers = "standard"', f'numbers = "{mode}"')
    add_seed(root)
    answer = 'second = ...\n### BEGIN SOLUTION\nsecond = key.answer("second")\n### END SOLUTION'
    test = "### BEGIN HIDDEN TESTS\nfrom key import key\nkey.second.check(second)\n### END HIDDEN TESTS\n"
    test += 'from helpers.checks import check_answer\ncheck_answer("second")'
    cells = [
        graded(new_code_cell, "setup-checks", "from key import key\nkey.prepare_checks()", locked=True),
        new_markdown_cell("### 1. The second bar\n\n{{scree}}\n\nHow high is it, and why?", id="ask"),
        graded(new_code_cell, "second", answer, solution=True),
        graded(new_code_cell, "second-test", test, 1, locked=True),
        graded(new_markdown_cell, "why", "The shares add up to 100.", 1, solution=True),
    ]
    (folder := root / "source" / NAME).mkdir(parents=True)
    (folder / "key.py").write_text(KEY, encoding="utf-8")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / f"{NAME}.ipynb")
    return Course(root)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["class", "student"])
def test_a_figure_goes_from_release_to_feedback(tmp_path, mode):
    course = class_with_a_figure(tmp_path, mode)
    (work := course.submitted / "ann" / NAME).mkdir(parents=True)
    for command in (["release", NAME], ["solutions", NAME, "--student", "ann"]):
        assert cli.run(command, tmp_path) == 0
    released = course.release / NAME / f"{NAME}.ipynb"
    text = released.read_text(encoding="utf-8")
    assert bool(DRAWN.search(text)) == (mode == "class") and len(text) < 40_000
    released.write_text(text.replace("base64,iVBOR", "base64,other"), encoding="utf-8")
    assert cli.run(["release", "--check"], tmp_path) == 0

    [solved] = (tmp_path / "solutions").glob("*.ipynb")
    seen = DRAWN.search(shutil.copy(solved, work / f"{NAME}.ipynb").read_text(encoding="utf-8"))["alt"]
    for command in (["grade", "--jobs", "1"], ["feedback"]):
        assert cli.run(command, tmp_path) == 0
    [outcome] = outcomes(course, NAME)
    assert outcome.score == 1 and outcome.status != "needs-review"
    graded = (tmp_path / "autograded" / "ann" / NAME / f"{NAME}.ipynb").read_text(encoding="utf-8")
    assert seen in graded and "image/png" not in graded
    assert f'alt="{seen}"' in (course.feedback / "ann" / NAME / f"{NAME}.html").read_text(encoding="utf-8")
    assert "<img" in question_view(AnswerQueue(course, NAME, "prof"), "why")["prompt"]


@pytest.mark.slow
def test_standalone_copies_draw_the_figure_of_the_set_and_of_its_practice(tmp_path):
    class_with_a_figure(tmp_path, "standard")
    assert cli.run(["release", NAME, "--standalone"], tmp_path) == 0
    copies = [path for path in tmp_path.glob("dist/*-standalone/*.ipynb") if "review" not in path.name]
    for path in copies:
        outputs = [output for cell in with_outputs(path).cells for output in cell.get("outputs", [])]
        assert any(DRAWN.search(output.get("data", {}).get("text/markdown", "")) for output in outputs), path.name
    assert len(copies) == 2


@pytest.mark.slow
def test_course_check_names_a_borderline_figure(tmp_path, capsys):
    class_with_a_figure(tmp_path, "standard")
    edit(tmp_path / "source" / NAME / "key.py", '"first", 70', '"first", 52')
    with pytest.raises(CourseError):
        cli.run(["check", "--seeds", "0"], tmp_path)
    assert "the step between the bars is 4, and should be at least 10" in capsys.readouterr().out
