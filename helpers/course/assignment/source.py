"""The instructor's copy of an assignment."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.submissions.handed_in import digest, printable


def read_source(course: Course, assignment: str) -> NotebookNode:
    return read_notebook(course.source_notebook(assignment))


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {printable(error, 200)}") from error


def source_fingerprint(source: NotebookNode) -> str:
    """Running the notebook and saving it does not change this."""
    return digest([(cell.cell_type, cell.source, cell.metadata.get("nbgrader")) for cell in source.cells])


def grade_id_order(source: NotebookNode) -> dict[str, int]:
    return {cell.metadata.get("nbgrader", {}).get("grade_id"): n for n, cell in enumerate(source.cells)}


def total_points(source: NotebookNode) -> float:
    return sum(map(points_of, source.cells), 0.0)


def points_of(cell: NotebookNode) -> float:
    mark = cell.metadata.get("nbgrader", {})
    try:
        return float(mark.get("points", 0)) if mark.get("grade") or mark.get("task") else 0.0
    except (TypeError, ValueError):
        raise CourseError(f"The points of the cell {mark.get('grade_id')} are not a number.") from None
