import random
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.source import read_source, total_points
from helpers.course.folder import Course
from helpers.course.lms.feedback_notebook import feedback_notebook
from helpers.course.pages import markup
from tests.pages.small_course import active_parts, words

COURSE = Course(Path(__file__).parents[2])
PIECES = [
    *"$`\n{}[]()<>&|*_\\\"'#!-\x00\ud800",
    *["$$", "```", "\n\n"],
    *[
        " ",
        "x",
        "\\text{",
        "\\href{http://127.0.0.1/}{a}",
        "\\style{background:url(a)}{b}",
        "\\color{",
        "&lt;",
        "&#60;",
    ],
    *["<script>", "</math>", "<img src=a onerror=b>", "<a href='http://127.0.0.1/'>", "<details open>", "<svg>"],
    *["![a](a.png)", "[a](javascript:b)", "<http://127.0.0.1/>", "\\begin{bmatrix}", "\\end{bmatrix}", "\\frac", "^"],
]


def soup(html):
    return BeautifulSoup(str(html).encode(errors="replace").decode(), "html.parser")


def test_maths_is_not_read_as_markdown_nor_code_as_maths():
    page = soup(
        markup.prompt("| a |\n|---|\n| $|x_1| * y_2 * z$ |\n\n`$a$` costs \\$5 or \\$6\n\n```r\nfit$x + fit$y\n```")
    )
    assert len(page.select("math")) == 1 and len(page.select("td math msub")) == 2
    assert [words(code) for code in page.select("code")] == ["$a$", "fit$x + fit$y"]
    assert "costs $5 or $6" in words(page)


def test_a_matrix_and_aligned_equations_become_tables():
    page = soup(
        markup.prompt(
            r"$$\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}$$ $$\begin{aligned} a &= b \\ c &= d \end{aligned}$$"
        )
    )
    assert [words(cell) for cell in page.select("math[display=block] .matrix mtd")] == ["1", "2", "3", "4"]
    assert [words(row) for row in page.select("math")[1].select("mtr")] == ["a=b", "c=d"]


@pytest.mark.parametrize(
    "formula",
    [r"$x^$", r"$\def\a{\a\a}\a$", "$" + "x+" * 1001 + "$"],
    ids=["broken", "macro", "long"],
)
def test_a_formula_that_cannot_be_converted_is_shown_as_typed(formula):
    assert soup(markup.answer(formula)).code.get_text() == formula


def test_a_students_html_and_links_are_shown_as_text():
    page = soup(markup.answer("<b>bold</b> [here](http://127.0.0.1/) $\\text{<i>}$"))
    assert words(page) == "<b>bold</b> here (http://127.0.0.1/) <i>" and not page.select("a, b, i")


def test_a_very_long_answer_is_cut_and_says_so():
    assert "[5 more characters are not shown]" in markup.answer("x" * (markup.LONGEST_TEXT + 5))


def test_no_jumble_of_markup_fails_runs_or_loads():
    chance = random.Random(6)
    for _ in range(200):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 14)))
        for html in (markup.answer(text), markup.answer(f"${text}$"), markup.code(text), markup.sentence(text)):
            assert not active_parts(page := soup(html)) and not page.select("a, details"), text


@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_every_question_of_the_course_has_its_title_its_points_and_its_maths(assignment):
    questions = read_problem_set(COURSE, assignment).exercises
    source = read_source(COURSE, assignment)
    points = {
        cell.metadata.nbgrader.grade_id: cell.metadata.nbgrader.get("points", 0)
        for cell in source.cells
        if "nbgrader" in cell.metadata
    }
    assert sum(points[name] for question in questions for name in question.parts) == total_points(source)
    for question in questions:
        assert question.title[0].isdigit() and "point" not in question.title.partition("(")[2] and question.stubs
        for page in (soup(markup.prompt(passage.text)) for passage in (question, question.section) if passage):
            assert not [code for code in page.select("code") if code.get_text().startswith("$")], question.title
            assert not [maths for maths in page.select("math") if {"\\", "&"} & set(maths.get_text())], question.title


@pytest.mark.parametrize(
    "typed",
    ["x**2 + y**2, 2*a*b, pca$x and pca$rotation", "- 0.5 for units", "1. a_b_c <b>", "# of PCs > 2", "$5 or $6"],
)
def test_a_comment_is_shown_as_typed(typed):
    assert words(soup(markup.comment(typed))) == typed


def test_a_comment_keeps_its_lines_its_code_and_its_maths():
    page = soup(markup.comment("Use `ddof=1`:\n$s^2$"))
    assert [tag.name for tag in page.p.find_all(recursive=False)] == ["code", "br", "math"]


@pytest.mark.parametrize("render", [markup.comment, markup.answer])
@pytest.mark.parametrize("r", ["pca$rotation[,1] is", "pca$x[1:3,] (", "summary(fit)$r.squared=", "d$a/d$b,"])
def test_r_beside_a_formula_stays_as_typed(render, r):
    for formula, shown in (("$v_1$", "v1"), (r"$\lambda$", "λ")):
        page = soup(render(f"{r}{formula}, as in {r}"))
        assert words(page) == f"{r}{shown}, as in {r}" and len(page.select("math")) == 1


def test_a_comment_keeps_a_fenced_block_and_indented_code_also_in_a_notebook():
    html = markup.comment("Try:\n```python\nfor x in a$b:\n    f($c$)\n```\nor\nif a:\n    b")
    page = soup(html)
    assert page.pre.get_text() == "for x in a$b:\n    f($c$)" and "`" not in page.get_text()
    assert "\xa0" * 4 + "b" in feedback_notebook(f"<body><main>{html}</main></body>")


def test_arithmetic_and_r_in_an_answer_are_not_markdown():
    page = soup(markup.answer("x**2 + y**2, 2*a*b, pca$x and pca$rotation; **so** $k$ of PC$j$"))
    assert words(page) == "x**2 + y**2, 2*a*b, pca$x and pca$rotation; so k of PCj"
    assert len(page.select("math")) == 2 and words(page.strong) == "so"


def test_a_long_equation_can_wrap_at_its_signs_and_is_one_formula_in_a_notebook():
    latex = r"z = 0.6(-1.25) + 0.8(2.5) = \frac{1 + 1.5}{2}"
    html = markup.prompt(f"$${latex}$$")
    assert [words(each) for each in soup(html).select(".formula > math")] == ["z=0.6(−1.25)", "+0.8(2.5)", "=1+1.52"]
    assert feedback_notebook(f"<body><main>{html}</main></body>").count("$$") == 2


def test_a_row_of_formulas_can_wrap_but_a_matrix_stays_whole():
    page = soup(markup.prompt(r"$$a = 1, \qquad \begin{bmatrix} b \quad c \end{bmatrix} \quad \frac{d \quad e}{2}$$"))
    assert [words(piece) for piece in page.select(".formulas > math")] == ["a=1,", "bc", "de2"]
