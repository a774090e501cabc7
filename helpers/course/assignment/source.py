"""The instructor's copy of an assignment."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.checks.notebook.cells import CHECKS_CELL
from helpers.course.assignment.joining import heading, joined_cell, joined_id
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import PRACTICE, Course
from helpers.course.submitted import digest, printable
from helpers.questions.key_files import has_key

# In a notebook's metadata: the numbers of the lectures that go out with it.
LECTURES_KEY = "pca_course_lectures"


def read_source(course: Course, assignment: str) -> NotebookNode:
    """The assignment's notebook or, if it has several, the one that joins them."""
    notebooks = read_sources(course, assignment)
    first, *others = notebooks.values()
    if others:
        cells = [
            cell
            for number, (name, notebook) in enumerate(notebooks.items())
            for cell in (heading(number, name), *(joined_cell(number, name, each) for each in notebook.cells))
        ]
        first.cells = nbformat.from_dict(cells)
    return first


def read_sources(course: Course, assignment: str) -> dict[str, NotebookNode]:
    """Each notebook by its file's name, with the header and the footer that nbgrader's settings name."""
    notebooks = {path.name: read_notebook(path) for path in course.source_notebooks(assignment)}
    for notebook in notebooks.values():
        notebook.cells = [*_included(course, "header"), *notebook.cells, *_included(course, "footer")]
    return notebooks


def _included(course: Course, end: str) -> list[NotebookNode]:
    name = course.config.IncludeHeaderFooter.get(end)
    if name and not (course.root / name).is_file():
        raise CourseError(f"c.IncludeHeaderFooter.{end} names {name}, but there is no such file in {course.root}.")
    return list(read_notebook(course.root / name).cells) if name else []


def write_cell(course: Course, assignment: str, grade_id: str, text: str) -> None:
    """Replace the text of one cell in source/."""
    paths = course.source_notebooks(assignment)
    for path in paths:
        for cell in (notebook := read_notebook(path)).cells:
            name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
            if grade_id == (joined_id(path.name, name) if len(paths) > 1 else name):
                cell.source = text
                return write_whole(path, f"{nbformat.writes(notebook)}\n")
    raise CourseError(f"The cell {grade_id} is in a header or a footer. Edit it there.")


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


def shows_numbers_of_key(course: Course, assignment: str) -> bool:
    """Whether the set has a key, and the cell through which its notebook gets that key's numbers."""
    return has_key(course.source / assignment) and CHECKS_CELL in grade_id_order(read_source(course, assignment))


def lectures_of(course: Course, assignment: str) -> set[int]:
    """Return the numbers of the lectures that go with a set: 2 for `ps2-…`, and those that its notebook lists."""
    notebooks = (read_notebook(path) for path in course.source_notebooks(assignment))
    listed = {number for notebook in notebooks for number in notebook.metadata.get(LECTURES_KEY, ())}
    return listed | {int(number) for number in re.findall(r"^ps(\d+)", assignment)}


def practice_name(assignment: str) -> Path:
    """Within release/. It is named like the unit's lecture: `ps2-pca-by-hand` has `02-pca-by-hand`."""
    return Path(PRACTICE, re.sub(r"^ps(\d+)", lambda found: f"{int(found[1]):02}", assignment) + ".ipynb")
