"""`course try`: a learner's notebook, marked with no class folder."""

import json
import re
import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup

from helpers.checks.check_data import CheckData
from helpers.checks.notebook.cells import role
from helpers.course import cli, new_class
from helpers.course.assignment.simulate import answered, key_of
from helpers.course.assignment.student_version import student_version
from helpers.course.grading.pool import SIMULATED_WORK
from helpers.course.shipped import template
from tests.grading.test_whole_runs import NO_FORKSERVER, change_the_worker

PS1 = "ps1-collinearity"
RELEASE = template() / "release"
BLANK = (RELEASE / PS1 / f"{PS1}.ipynb").read_bytes()


@pytest.fixture(autouse=True)
def opened(tmp_path, monkeypatch):
    """The addresses that a browser was asked to open."""
    addresses = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(SIMULATED_WORK)
    monkeypatch.setattr("webbrowser.open", addresses.append)
    return addresses


def notebook(*cells):
    return nbformat.writes(nbformat.v4.new_notebook(cells=list(cells))).encode()


def of_the_set(name):
    code = f'load_worksheet("{CheckData(name).pack()}")'
    return notebook(nbformat.v4.new_code_cell(code))


@pytest.mark.slow
def test_a_mistake_is_named_and_every_answer_is_folded(tmp_path, monkeypatch, opened):
    course = new_class.copy_template(tmp_path / "course")
    question = next(iter(key_of(course, PS1).questions.values()))
    work = answered(course, PS1, {question.name: question.mistakes[0].answer})
    written = [cell for cell in work.cells if role(cell) == "written"]
    written[0].source = "My <script>own</script> words."
    nbformat.write(work, path := tmp_path / "my work (2).txt")
    saved = path.read_bytes()
    change_the_worker(monkeypatch, NO_FORKSERVER)  # As on macOS and Windows, which cannot confine code.
    assert cli.main(["try", path.name]) == 0
    result = tmp_path / "my work (2)-feedback.html"
    assert opened == [result.as_uri()] and path.read_bytes() == saved
    page = BeautifulSoup(result.read_text(encoding="utf-8"), "html.parser")
    assert len(page.select(".note.none")) == 1 and "The mistake" in page.select_one(".note.none").text
    assert not page.select("script, details[open]") and "instructor" not in page.main.text
    assert all(article.select("details") for article in page.select("article"))
    assert not page.select(".note.full:not(details)")
    pairs = page.select(".beside")
    assert len(pairs) == len(written) and "words." in pairs[0].select_one(".written").text
    assert all(pair.select("details .prose") and pair.select("details input") for pair in pairs)


@pytest.mark.slow
@pytest.mark.parametrize("numbers", ["class", "student"])
def test_a_notebook_with_own_numbers_is_refused_even_in_its_class_folder(tmp_path, monkeypatch, capsys, numbers):
    course = new_class.copy_template(tmp_path / "class", numbers)
    nbformat.write(student_version(course, PS1), course.root / "mine.ipynb")
    monkeypatch.chdir(course.root)
    # Here the installed course is itself that class's folder, as an instructor's clone may be.
    shutil.copytree(RELEASE, course.release, dirs_exist_ok=True)
    monkeypatch.setattr(new_class, "template", lambda: course.root)
    assert cli.main(["try", "mine.ipynb"]) == 1
    assert "with other numbers" in capsys.readouterr().err and not list(course.root.glob("*.html"))


@pytest.mark.slow
def test_a_class_notebook_without_its_set_up_is_not_marked_on_the_standard_numbers(tmp_path, capsys, opened):
    work = answered(new_class.copy_template(tmp_path / "class", "class"), PS1)
    work.cells = [cell for cell in work.cells if cell.id != "setup-checks"]
    nbformat.write(work, "mine.ipynb")
    assert cli.main(["try", "mine.ipynb"]) == 1
    assert "folded set-up cell is missing" in capsys.readouterr().err and not opened


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BLANK[:3000], "is truncated or damaged"),
        (b"", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        ((RELEASE / "lectures/01-collinearity.ipynb").read_bytes(), "is the lecture 01-collinearity,"),
        (min((RELEASE / "practice").glob("01-*.ipynb")).read_bytes(), "is a practice notebook"),
        (notebook(nbformat.v4.new_code_cell("import numpy as np")), "is not one of this course's problem sets: .*ps1,"),
        (of_the_set("ps10-mine"), "is of the set “ps10-mine”, which is not one"),
        (notebook(nbformat.v4.new_markdown_cell("Question 1", metadata={"tags": ["exam"]})), "is an exam"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_marked_is_told_what_it_is(tmp_path, capsys, opened, content, message):
    (tmp_path / "mine.ipynb").write_bytes(content)
    assert cli.main(["try", "mine.ipynb"]) == 1
    assert re.search(f"“mine.ipynb” {message}", capsys.readouterr().err)
    assert not opened and [path.name for path in tmp_path.iterdir()] == ["mine.ipynb"]


def test_an_exam_is_refused_although_the_learners_copy_has_no_tag(tmp_path, monkeypatch, capsys):
    course = new_class.copy_template(tmp_path / "class")
    source = json.loads(course.source_notebook(PS1).read_bytes())
    source["cells"][0]["metadata"]["tags"] = ["exam"]
    course.source_notebook(PS1).write_text(json.dumps(source))
    monkeypatch.setattr(new_class, "template", lambda: course.root)
    (tmp_path / "mine.ipynb").write_bytes(BLANK)
    assert cli.main(["try", "mine.ipynb"]) == 1
    assert "is an exam" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.ipynb"], "There is no file absent.ipynb"),
        (["."], "is a folder"),
        (["mine.html", "-o", "mine.html"], "cannot go in mine.html"),
        (["mine.html", "-o", "other.ipynb"], "cannot go in other.ipynb"),
    ],
)
def test_wrong_paths_are_refused_and_nothing_is_overwritten(tmp_path, capsys, arguments, message):
    (tmp_path / "mine.html").write_bytes(BLANK)
    assert cli.main(["try", *arguments]) == 1
    assert message in capsys.readouterr().err and (tmp_path / "mine.html").read_bytes() == BLANK
