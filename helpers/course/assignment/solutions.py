"""A problem set's worked solutions, for one student's numbers. They hold no hidden test and no mark scheme."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from helpers.checks.notebook.cells import grade_id, role
from helpers.course.assignment.model import ID_CELL, ProblemSet
from helpers.course.assignment.simulate import key_of, model_code
from helpers.course.assignment.student_version import released_notebook
from helpers.course.folder import Course
from helpers.questions.keys import beside

FOR_MARKERS = re.compile(r"(?ms)^[^\n]*BEGIN (MARK SCHEME|HIDDEN TESTS).*?END \1[^\n]*$")
DOTS_THEN_ANSWER = re.compile(r"(?m)^(\w+) = \.\.\..*\n(?=(?s:.*)^\1 =)")
HEADLINE = "**Worked solutions{whose}.** Try a question again before you read its solution."


@dataclass(frozen=True)
class Solution:
    answer: str
    is_written: bool
    working: str  # the steps, in Markdown


def solutions_for(course: Course, problem_set: ProblemSet, student_id: str) -> dict[str, Solution]:
    """Return each question's solution for this student's numbers, by the grade id of its answer cell."""
    key = key_of(course, problem_set.assignment).for_student(problem_set.variant_assignment, student_id)
    with beside(course.source / problem_set.assignment):
        code, questions = model_code(course, problem_set.assignment, key), key.questions
    found = {}
    for template in problem_set.templates:
        if template.is_answer and template.grade_id != ID_CELL:
            text = FOR_MARKERS.sub("", code.get(template.grade_id, template.model))
            text = re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", DOTS_THEN_ANSWER.sub("", text)).strip()
            steps = questions[template.grade_id].working if template.grade_id in questions else ()
            found[template.grade_id] = Solution(text, template.role == "written", as_list(steps))
    return found


def solved_notebook(course: Course, problem_set: ProblemSet, student_id: str) -> NotebookNode:
    """The released notebook, filled in as that student would, with the working above each answer."""
    solutions, notebook = solutions_for(course, problem_set, student_id), released_notebook(problem_set)
    whose = f" for the id `{student_id.replace('`', '')}`" if problem_set.check_data.is_personal else ""
    cells = [new_markdown_cell(HEADLINE.format(whose=whose), id="worked-solutions")]
    for cell in notebook.cells:
        name = grade_id(cell) or ""
        if name == ID_CELL:
            cell.source = f"student_id = {student_id!r}"
        elif role(cell) in ("answer", "written") and name in solutions:
            cell.source = solutions[name].answer
            if working := solutions[name].working:
                cells.append(new_markdown_cell(f"**Solution.**\n\n{working}", id=f"worked-{name}"[:64]))
        cells.append(cell)
    notebook.cells = cells
    return notebook


def as_list(steps: tuple[str, ...]) -> str:
    if len(steps) == 1:
        return steps[0]
    return "\n\n".join(f"{number}. " + step.replace("\n", "\n   ") for number, step in enumerate(steps, start=1))
