"""Gives each cell of a source notebook its role, with the same preprocessors as nbgrader's release."""

import copy
import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, ValidationError
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat.common import SchemaMismatchError

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Role, TemplateCell, nbgrader_metadata
from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.folder import Course

AS_KEPT = ("LockCells", "ClearSolutions", "ClearOutput", "CheckCellMetadata", "ComputeChecksums")
AS_RELEASED = ("ClearHiddenTests", "ClearMarkScheme")
AUTOTEST = re.compile(r"^\s*###.*\bAUTOTEST\b", re.MULTILINE)
QUIET = logging.Logger("reading", logging.CRITICAL)


def template_cells_of(course: Course, path: Path, source: NotebookNode) -> tuple[TemplateCell, ...]:
    """Return each cell with its role, its model text and its released text. Refuses an unsound notebook."""
    if (language := source.metadata.get("kernelspec", {}).get("language", "python")).lower() != "python":
        raise CourseError(f"{path} is a notebook in {language}, and only Python can be graded here.")
    try:
        kept = _processed(course, source, AS_KEPT)
        released = _processed(course, kept, AS_RELEASED)
    except (RuntimeError, ValueError, ValidationError, SchemaMismatchError) as error:
        cause = error.__context__ or error
        reason = submitted.printable(getattr(cause, "message", cause), 300)
        raise CourseError(f"{path} is not a sound nbgrader notebook: {reason}") from error
    if any(AUTOTEST.search(cell.source) for cell in source.cells if cell.cell_type == "code"):
        raise CourseError(
            f"{path} has AUTOTEST lines, which would test nothing here. Write them out "
            "as asserts, or have `nbgrader generate_assignment --source_with_tests` do so in a plain nbgrader course."
        )
    markers = preprocessors.ClearHiddenTests(config=course.config)
    cells = zip(source.cells, kept.cells, released.cells, strict=True)
    return tuple(_template(number, *versions, markers) for number, versions in enumerate(cells))


def _processed(course: Course, notebook: NotebookNode, steps: tuple[str, ...]) -> NotebookNode:
    notebook, resources = copy.deepcopy(notebook), dict[str, Any]()
    for step in steps:
        # nbgrader allows a mark scheme only in a task, or hidden inside a solution.
        options = {"enforce_metadata": False} if step == "ClearMarkScheme" else {}
        preprocessor = getattr(preprocessors, step)(config=course.config, log=QUIET, **options)
        notebook, resources = preprocessor.preprocess(notebook, resources)
    return notebook


def _template(
    number: int, model: NotebookNode, kept: NotebookNode, released: NotebookNode, markers: Any
) -> TemplateCell:
    mark = nbgrader_metadata(kept)
    role, grade_id = _role(kept), mark.get("grade_id", "")
    return TemplateCell(
        role=role,
        cell={"id": f"cell-{number}", **json.loads(json.dumps(kept))},
        released=released.source,
        model=model.source,
        grade_id=grade_id,
        points=float(mark["points"]) if utils.is_grade(kept) or utils.is_task(kept) else None,
        is_locked=utils.is_locked(kept),
        names=frozenset(_names(grade_id, model.source, released.source) if role == "answer" else ()),
        hidden_lines=frozenset(_hidden_lines(kept.source, markers)),
    )


def _role(cell: NotebookNode) -> Role:
    if cell.cell_type != "code":
        return "written" if utils.is_solution(cell) else "prose"
    if utils.is_solution(cell):
        return "answer"
    if utils.is_grade(cell):
        return "test"
    return "setup" if nbgrader_metadata(cell).get("grade_id", "").startswith("setup") else "given"


def _names(grade_id: str, model: str, released: str) -> frozenset[str]:
    return syntax.defines(model) & {grade_id} or syntax.defines(released) or syntax.defines(model)


def _hidden_lines(code: str, markers: Any) -> Iterator[int]:
    is_hidden = False
    for number, line in enumerate(code.split("\n"), start=1):
        is_hidden = (is_hidden or markers.begin_test_delimeter in line) and markers.end_test_delimeter not in line
        if is_hidden:
            yield number
