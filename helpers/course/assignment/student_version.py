"""A problem set as students receive it."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import ValidationError
from nbgrader.nbgraderformat.common import SchemaMismatchError

from helpers.course.assignment.manifest import stamp
from helpers.course.errors import CourseError
from helpers.course.folder import Course

# The steps of `nbgrader generate_assignment` that need no gradebook.
STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.CheckCellMetadata,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
    preprocessors.CheckCellMetadata,
)
SECRET_SIGNS = ("helpers.reference", "begin solution", "end solution", "begin hidden", "end hidden", "mark scheme =")


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error


def student_version(course: Course, assignment: str) -> NotebookNode:
    """The source notebook without its solutions, hidden tests and mark schemes."""
    path = course.source_notebook(assignment)
    notebook = read_notebook(path)
    for number, cell in enumerate(notebook.cells, start=1):
        for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"):
            if cell.source.count(f"BEGIN {region}") != cell.source.count(f"END {region}"):
                raise CourseError(f"{path} cannot be released: BEGIN and END {region} do not pair up in cell {number}.")
    try:
        for step in STEPS:
            notebook, _ = step(config=course.config).preprocess(notebook, {})
    except (RuntimeError, ValueError, ValidationError, SchemaMismatchError) as error:
        raise CourseError(f"{path} cannot be released: {error}") from error
    for number, cell in enumerate(notebook.cells, start=1):
        # nbgrader passes a misspelt marker, and the secret with it.
        if leaks := [sign for sign in SECRET_SIGNS if sign in cell.source.casefold()]:
            raise CourseError(
                f"{path} cannot be released: students would see “{leaks[0]}” in cell {number}. "
                "Check the spelling of that cell's BEGIN and END lines."
            )
    stamp(notebook)
    return notebook
