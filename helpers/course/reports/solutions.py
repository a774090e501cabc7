"""A solved notebook as one page, which needs no network."""

from nbformat import NotebookNode

from helpers.checks.notebook.cells import grade_id, role
from helpers.course.assignment.model import CHECKS_CELL, ID_CELL
from helpers.course.pages.render import render

ONLY_FOR_A_NOTEBOOK = {CHECKS_CELL, ID_CELL, f"ask-{ID_CELL}", "hand-in"}


def solutions_page(notebook: NotebookNode, title: str) -> str:
    cells = [cell for cell in notebook.cells if (grade_id(cell) or cell.id) not in ONLY_FOR_A_NOTEBOOK]
    if grade_id(notebook.cells[-1]) == "hand-in" and cells[-1].source.startswith("## "):
        cells.pop()
    return render("solutions.html", title=title, cells=[(role(cell), cell) for cell in cells])
