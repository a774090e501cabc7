"""The notebooks in autograded/."""

import json
from pathlib import Path
from typing import Any

from helpers.course.errors import CourseError

# Where a text had to be defused for Formgrader, its metadata keep the student's own words for our pages.
AS_TYPED = "as_typed"
ADDED = "added-by-student"  # how the id of such a cell starts
FOR_THE_INSTRUCTOR = "mark-scheme"  # the tag of a cell that the grader adds


def read_cells(path: Path) -> list[dict[str, Any]]:
    """Plain JSON, as nbformat's validation would take most of the time for a class."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [cell | {"source": cell["metadata"].get(AS_TYPED) or "".join(cell["source"])} for cell in cells]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Run `course grade --force` to write it again.") from error


def error_of(cell: dict[str, Any]) -> tuple[str, str] | None:
    """The name and the message of the error that stopped a cell."""
    errors = (output for output in cell.get("outputs", []) if output["output_type"] == "error")
    return next(((output["ename"], output["evalue"]) for output in errors), None)
