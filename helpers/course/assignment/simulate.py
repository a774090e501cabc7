"""Made-up submissions, built from the reference's right answers and known mistakes."""

from collections.abc import Mapping
from typing import Any

import nbformat
import numpy as np
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from helpers.course.assignment.student_version import student_version
from helpers.course.folder import Course
from helpers.reference import questions
from helpers.reference.values import Numbers

WRITTEN_ANSWER = "This is a simulated answer. It is here to be marked by hand in Formgrader."


def blank(course: Course, assignment: str) -> NotebookNode:
    """The notebook as a student receives it."""
    return student_version(course, assignment)


def answered(course: Course, assignment: str, answers: Mapping[str, Any] | None = None) -> NotebookNode:
    """The instructor's solutions in the student's notebook, but for `answers`.

    `answers` maps a question's name to one of its alternatives or to the `answer` of one of its mistakes.
    """
    source = nbformat.read(course.source_notebook(assignment), as_version=4)
    solutions = {cell.metadata.nbgrader.grade_id: cell.source for cell in source.cells if is_solution(cell)}
    solutions |= answer_cells(assignment, answers or {})
    notebook = blank(course, assignment)
    for cell in filter(is_solution, notebook.cells):
        lines = solutions[cell.metadata.nbgrader.grade_id].splitlines()
        code = "\n".join(line for line in lines if not line.endswith(("BEGIN SOLUTION", "END SOLUTION")))
        cell.source = code if cell.cell_type == "code" else WRITTEN_ANSWER
    return notebook


def answer_cells(assignment: str, answers: Mapping[str, Any]) -> dict[str, str]:
    """The code for these answers, and for the later steps that a student would work out from them."""
    asked, given = questions(assignment), dict(answers)
    for name, question in asked.items():
        if not isinstance(question, Numbers) or question.follows is None:
            continue
        earlier, step = question.follows
        if earlier.name in given:
            given.setdefault(name, step(np.asarray(given[earlier.name], float)))
        elif name in given and earlier.signs:
            given[earlier.name] = earlier.right  # The instructor's solution may have the other sign.
    return {name: asked[name].cell(answer) for name, answer in given.items()}
