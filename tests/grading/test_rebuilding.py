"""Seeded damage of every kind at once, and students' text made safe."""

import json
import random

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune

from helpers.course.assignment.read import read_problem_set
from helpers.course.submissions.rebuild import rebuild_submission
from helpers.course.submissions.sanitise import safe_markdown
from helpers.course.submitted import Ungradable
from tests.grading.scratch_course import NAME, RIGHT, Work, make_course

THEIRS = ["setup", "total-test", "centre-test", "spread-test"]


@pytest.fixture(scope="module")
def problem_set(tmp_path_factory):
    return read_problem_set(make_course(tmp_path_factory.mktemp("course")), NAME)


@pytest.mark.parametrize("seed", range(4))
def test_every_answer_survives_any_mix_of_damage(problem_set, seed):
    chance = random.Random(seed)
    for _ in range(50):
        work = Work().add("mine = 1", chance.choice(THEIRS))
        work.paste(chance.choice([*THEIRS, "total", "centre"]), after=chance.choice(THEIRS))
        work.move(chance.choice([*THEIRS, "centre", "spread"]), before=chance.choice(["ask-total", "ask-explain"]))
        work.set(chance.choice(THEIRS), cell_type=chance.choice(["code", "raw"]))
        work.delete(*chance.sample([*THEIRS, "title", "ask-centre"], chance.randrange(4)))
        if chance.random() < 0.6:
            work.strip(ids=chance.random() < 0.5)
        rebuilt = rebuild_submission({"ps1.ipynb": bytes(work)}, problem_set)
        assert [step.template for step in rebuilt.steps if step.template] == list(problem_set.templates)
        answers = {
            step.template.grade_id: step.cell.text
            for step in rebuilt.steps
            if step.template and step.template.is_answer
        }
        assert answers == RIGHT and not rebuilt.review_flags
        assert "mine = 1" in [step.cell.text for step in rebuilt.steps]


def test_a_field_of_the_wrong_type_is_repaired_or_refused(problem_set):
    chance = random.Random(0)
    for _ in range(300):
        work = Work()
        cell = chance.choice(work.cells)
        part = chance.choice([work.notebook, cell, cell, cell["metadata"].get("nbgrader", cell)])
        part[chance.choice(list(part))] = chance.choice([None, 3, "", "\0", [], [None], {}, {"nbgrader": []}])
        try:
            rebuilt = rebuild_submission({"ps1.ipynb": json.dumps(work.notebook).encode()}, problem_set)
        except Ungradable:
            assert part is work.notebook
        else:
            assert rebuilt.answered() >= 3


@pytest.mark.parametrize(
    "text",
    [
        "If $a<b$ and $c>d$ then\n\n$$\\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix} <x$$",
        "Use `x<y`, H<sub>2</sub>O<br>and [a source](https://example.org/a?b=1).",
        "# Why\n\n| a | b |\n|--:|---|\n| 1 | 2 |\n\n```python\nprint('<b>')\n```\n\n> λ < 1 & so on",
    ],
)
def test_honest_markdown_is_left_alone(text):
    assert safe_markdown(text) == text


def test_no_mix_of_markup_renders_as_anything_active():
    pieces = [
        "<script>x</script>",
        "<img src=x onerror=x>",
        "<a href='javascript:x'>",
        "[a](javascript:x)",
        "<svg/onload=x>",
    ]
    pieces += [
        "![a](http://127.0.0.1/x)",
        "$",
        "$$",
        "`",
        "\n```mermaid\n",
        "\n```\n",
        "\n",
        "\r",
        "\n    ",
        "\\",
        "<",
        "<!--",
    ]
    pieces += ["$\\href{javascript:x}{a}$", "[a]: javascript:x\n", "[a]", '"', "\n# ", "\\begin{x}", "\\end{x}", "> "]
    chance = random.Random(0)
    for _ in range(400):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        page = BeautifulSoup(markdown2html_mistune(safe_markdown(text)), "html.parser")
        for tag in page.find_all():
            assert tag.name not in ("script", "img", "svg") and set(tag.attrs) <= {"id", "class", "href"}, text
            assert not tag.get("href", "").startswith("javascript"), text
        assert all(found.find_parent(["pre", "code"]) for found in page.find_all(string=lambda s: "\\href" in s)), text
