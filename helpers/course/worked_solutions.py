"""Runs a solved problem set, and writes it as a notebook or a page."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from helpers.checks.check_data import plain_id
from helpers.checks.notebook.cells import grade_id, role
from helpers.course.assignment.model import CHECKS_CELL, ID_CELL, MODEL_ID, ProblemSet
from helpers.course.assignment.read import build_problem_set, read_problem_set
from helpers.course.assignment.solutions import solved_notebook
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes, per_student
from helpers.course.pages.render import render
from helpers.course.release.lectures import with_outputs
from helpers.course.sandbox import scratch
from helpers.course.submitted import submitters
from helpers.questions.variants import VariantAssignment

ONLY_FOR_A_NOTEBOOK = {CHECKS_CELL, ID_CELL, f"ask-{ID_CELL}", "hand-in"}


def write_solutions(course: Course, assignment: str, student: str | None, output: Path | None) -> tuple[Path, str]:
    """Write the solutions, by default into solutions/. Returns the file, and which numbers it has, in words."""
    problem_set, student_id = read_problem_set(course, assignment), MODEL_ID
    if student:
        student_id = _typed_by(course, assignment, student)
    elif problem_set.variant_assignment.mode == "student":
        problem_set = build_problem_set(course, assignment, VariantAssignment())
    whose = "".join(c if c.isalnum() else "-" for c in f"-{plain_id(student)}") if student else ""
    path = output or course.root / "solutions" / f"{assignment}-solutions{whose}.ipynb"
    _refuse_bad_place(course, path)
    notebook = _run(solved_notebook(course, problem_set, student_id), problem_set)
    is_page = path.suffix.lower() == ".html"
    text = _page(notebook, problem_set.title) if is_page else f"{nbformat.writes(notebook)}\n"
    write_whole(path, text)
    if problem_set.check_data.is_personal:
        return path, f"the numbers of {student_id}"
    return path, f"the {problem_set.variant_assignment.mode} numbers"


def _typed_by(course: Course, assignment: str, student: str) -> str:
    """The id that this student of the gradebook typed, which may be another than their own."""
    graded = per_student(outcomes(course, assignment)) if submitters(course, assignment) else []
    typed = (outcome.typed_id for outcome in graded if plain_id(outcome.student) == plain_id(student))
    return next(typed, "") or student


def _refuse_bad_place(course: Course, path: Path) -> None:
    if path.suffix.lower() not in (".ipynb", ".html"):
        raise CourseError(f"{path} should end in .ipynb for a notebook, or in .html for a page.")
    for folder in (course.source, course.release, course.submitted):
        if path.resolve().is_relative_to(folder):
            raise CourseError(f"Solutions cannot go in {folder.name}/. Name a file outside it.")


def _run(notebook: NotebookNode, problem_set: ProblemSet) -> NotebookNode:
    """With its outputs, but for the last cell's, which would run everything again."""
    last = [cell for cell in notebook.cells if grade_id(cell) == "hand-in"]
    notebook.cells = [cell for cell in notebook.cells if cell not in last]
    with TemporaryDirectory() as folder:
        scratch.fill(Path(folder), problem_set.files)
        nbformat.write(notebook, path := Path(folder, problem_set.file_name))
        notebook = with_outputs(path, may_warn=True)
    notebook.cells += last
    return notebook


def _page(notebook: NotebookNode, title: str) -> str:
    """Return a solved notebook as one page, which needs no network."""
    cells = [cell for cell in notebook.cells if (grade_id(cell) or cell.id) not in ONLY_FOR_A_NOTEBOOK]
    if grade_id(notebook.cells[-1]) == "hand-in" and cells[-1].source.startswith("## "):
        cells.pop()
    return render("solutions.html", title=title, cells=[(role(cell), cell) for cell in cells])
