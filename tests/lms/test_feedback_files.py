"""A feedback page keeps its meaning as each type of file that Canvas may hand it back as."""

import nbformat
import pytest

from helpers.course.lms.uploads import WRITERS
from helpers.course.pages import markup

MATRIX = r"\mathbf S = \begin{bmatrix} 13 & -4 \\ -4 & \frac{1}{7} \end{bmatrix}"


def as_file(suffix, html):
    return WRITERS[suffix](f"<body><main><div>{html}</div></main></body>")


def as_cell(html):
    return nbformat.reads(as_file(".ipynb", html).decode(), as_version=4).cells[1].source


@pytest.mark.parametrize("fence", ["$", "$$"])
def test_a_formula_arrives_as_it_was_typed(fence):
    html = markup.prompt(f"It is {fence}{MATRIX}{fence}")
    assert f"{fence}{MATRIX}{fence}" in as_cell(html) and MATRIX in as_file(".txt", html).decode()


@pytest.mark.parametrize("text", [r"$\text{<img src=x>}$", r'$a"><img src=x>$', r"$\href{https://example.org}{x}$"])
def test_a_students_formula_stays_a_formula(text):
    cell = as_cell(markup.answer(text))
    assert "<img" not in cell and r"$\href" not in cell
