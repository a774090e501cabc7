"""Reads a problem set from source/, with the same preprocessors as nbgrader's release."""

import ast
import copy
import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, ValidationError
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat.common import SchemaMismatchError

from helpers.course.assignment import syntax
from helpers.course.assignment.model import ProblemSet, Role, Slot, signs
from helpers.course.assignment.source import read_source, source_fingerprint
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.sandbox.limits import Limits
from helpers.course.sandbox.readable import PACKAGE
from helpers.course.submissions import handed_in

AS_KEPT = ("LockCells", "ClearSolutions", "ClearOutput", "CheckCellMetadata", "ComputeChecksums")
AS_RELEASED = ("ClearHiddenTests", "ClearMarkScheme")
QUIET = logging.Logger("reading", logging.CRITICAL)


def _slots(course: Course, assignment: str, source: NotebookNode) -> tuple[Slot, ...]:
    try:
        kept = _processed(course, source, AS_KEPT)
        released = _processed(course, kept, AS_RELEASED)
    except (RuntimeError, ValueError, ValidationError, SchemaMismatchError) as error:
        cause = error.__context__ or error
        reason = handed_in.printable(getattr(cause, "message", cause), 300)
        raise CourseError(f"{course.source_notebook(assignment)} is not a sound nbgrader notebook: {reason}") from error
    markers = preprocessors.ClearHiddenTests(config=course.config)
    cells = zip(source.cells, kept.cells, released.cells, strict=True)
    return tuple(_slot(number, *versions, markers) for number, versions in enumerate(cells))


def read_problem_set(course: Course, assignment: str) -> ProblemSet:
    source, limits = read_source(course, assignment), Limits.from_settings(course.config.Grading)
    slots = _slots(course, assignment, source)
    found = handed_in.files_in(course.source / assignment)
    files = {name: path for name, path in found.items() if not _is_ignored(course, path)}
    code = {path.relative_to(PACKAGE).as_posix(): path for path in _code_behind(slots)}
    return ProblemSet(
        assignment=assignment,
        file_name=course.source_notebook(assignment).name,
        slots=slots,
        metadata={"kernelspec": dict(source.metadata.get("kernelspec", {})), "language_info": {"name": "python"}},
        files={name: path.read_bytes() for name, path in files.items()},
        signs=dict(_signs_of_course(course)),
        source=source_fingerprint(source),
        recipe=handed_in.digest([handed_in.fingerprint(files), handed_in.fingerprint(code), repr(limits)]),
    )


def _processed(course: Course, notebook: NotebookNode, steps: tuple[str, ...]) -> NotebookNode:
    notebook, resources = copy.deepcopy(notebook), dict[str, Any]()
    for step in steps:
        notebook, resources = getattr(preprocessors, step)(config=course.config, log=QUIET).preprocess(
            notebook, resources
        )
    return notebook


def _slot(number: int, model: NotebookNode, kept: NotebookNode, released: NotebookNode, markers: Any) -> Slot:
    mark = kept.metadata.get("nbgrader", {})
    role, grade_id = _role(kept), mark.get("grade_id", "")
    return Slot(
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
    return "setup" if cell.metadata.get("nbgrader", {}).get("grade_id", "").startswith("setup") else "given"


def _names(grade_id: str, model: str, released: str) -> frozenset[str]:
    return syntax.defines(model) & {grade_id} or syntax.defines(released) or syntax.defines(model)


def _hidden_lines(code: str, markers: Any) -> Iterator[int]:
    is_hidden = False
    for number, line in enumerate(code.split("\n"), start=1):
        is_hidden = (is_hidden or markers.begin_test_delimeter in line) and markers.end_test_delimeter not in line
        if is_hidden:
            yield number


def _is_ignored(course: Course, path: Path) -> bool:
    """What nbgrader keeps out of the release is kept from the student's side too."""
    patterns = ["*.ipynb", *course.config.CourseDirectory.get("ignore", ["*.pyc", "feedback"])]
    parts = path.relative_to(course.source).parts
    return any(Path(part).match(pattern) for part in parts for pattern in patterns)


def _signs_of_course(course: Course) -> Iterator[tuple[str, frozenset[str]]]:
    for path in sorted(course.source.glob("[!.]*/*.ipynb")):
        name = path.parent.name if path.parent.name != "lectures" else f"the lecture {path.stem}"
        with suppress(ValueError, KeyError, TypeError):  # Another assignment's fault must not stop this one.
            cells = json.loads(path.read_bytes())["cells"]
            marks = [cell["metadata"].get("nbgrader", {}).get("grade_id", "") for cell in cells]
            found = (
                signs(cell.get("id", ""), mark, "".join(cell["source"]))
                for cell, mark in zip(cells, marks, strict=True)
            )
            yield name, frozenset().union(*found)


def _code_behind(slots: tuple[Slot, ...]) -> list[Path]:
    """The kit, the grader, and those modules of the reference that this assignment's cells lead to."""
    reference, course = PACKAGE / "reference", PACKAGE / "course"
    paths = {
        path
        for path in handed_in.files_in(PACKAGE, most=None).values()
        if any(path.is_relative_to(course / name) for name in ("assignment", "submissions", "sandbox", "grading"))
        or not (path.is_relative_to(course) or path.is_relative_to(reference))
    }
    modules = handed_in.files_in(reference, most=None)
    paths |= {path for name, path in modules.items() if not name.endswith(".py") or name == "__init__.py"}
    pending = [slot.model for slot in slots if slot.cell["cell_type"] == "code"]
    pending += [path.read_text(encoding="utf-8") for path in reference.glob("__init__.py")]
    while pending:
        words = _imported_words(pending.pop())
        reached = {path for name, path in modules.items() if name.split("/")[0].removesuffix(".py") in words} - paths
        paths |= reached
        pending += [path.read_text(encoding="utf-8") for path in reached]
    return sorted(paths)


def _imported_words(code: str) -> set[str]:
    words: set[str] = set()
    for node in (node for statement in syntax.statements(code) for node in ast.walk(statement)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            path = ".".join([getattr(node, "module", None) or "", *(alias.name for alias in node.names)]).split(".")
            if "reference" in path or isinstance(node, ast.ImportFrom) and node.level:
                words.update(path)
    return words
