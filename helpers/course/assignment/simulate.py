"""Made-up submissions, built from a key's right answers and known mistakes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from nbformat import NotebookNode

from helpers.checks.notebook.cells import grade_id, nbgrader_metadata, role
from helpers.course.assignment.fill import with_answers
from helpers.course.assignment.model import ID_CELL, MODEL_ID
from helpers.course.assignment.numbers import variant_assignment_of
from helpers.course.assignment.source import read_source
from helpers.course.assignment.student_version import student_version
from helpers.course.folder import Course
from helpers.questions.key_files import has_key
from helpers.questions.keys import Key, beside, load_key
from helpers.questions.question import Question
from helpers.questions.values import Numbers

WRITTEN_ANSWER = "This is a simulated answer. It is here to be marked by hand."


def key_of(course: Course, assignment: str, student_id: str = MODEL_ID) -> Key:
    """Return the set's key with this student's numbers. A plain nbgrader assignment has an empty one."""
    folder = course.source / assignment
    key = load_key(folder) if has_key(folder) else Key({})
    return key.for_student(variant_assignment_of(course, assignment), student_id)


def answered(
    course: Course, assignment: str, answers: Mapping[str, Any] | None = None, student_id: str = MODEL_ID
) -> NotebookNode:
    """The instructor's solutions in the notebook of the student with this id, but for `answers`.

    `answers` maps a question's name to one of its alternatives or to the `answer` of one of its mistakes.
    """
    key = key_of(course, assignment, student_id)
    with beside(course.source / assignment):
        code = model_code(course, assignment, key) | answer_cells(key.questions, answers or {})
    code[ID_CELL] = f'student_id = "{student_id}"'
    notebook = student_version(course, assignment)
    for cell in notebook.cells:
        if nbgrader_metadata(cell).get("solution"):
            cell.source = code.get(grade_id(cell) or "", WRITTEN_ANSWER)
    return notebook


def model_code(course: Course, assignment: str, key: Key) -> dict[str, str]:
    """Return the model answer of each answer cell, by grade id, for the numbers of this key."""
    cells = [cell for cell in read_source(course, assignment).cells if role(cell) == "answer"]
    return {grade_id(cell) or "": _without_markers(with_answers(cell.source, key)) for cell in cells}


def _without_markers(code: str) -> str:
    return "\n".join(line for line in code.splitlines() if not line.endswith(("BEGIN SOLUTION", "END SOLUTION")))


def answer_cells(asked: Mapping[str, Question], answers: Mapping[str, Any]) -> dict[str, str]:
    """Return the code for these answers, and for the later steps that a student would work out from them."""
    given = dict(answers)
    for name, question in asked.items():
        if not isinstance(question, Numbers) or question.follows is None:
            continue
        earlier, step = question.follows
        if earlier.name in given:
            given.setdefault(name, step(np.asarray(given[earlier.name], float)))
        elif name in given and earlier.signs and earlier.name in asked:
            given[earlier.name] = earlier.right  # The instructor's solution may have the other sign.
    return {name: asked[name].cell(answer) for name, answer in given.items()}
