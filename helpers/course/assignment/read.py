"""Reads a problem set from source/. Running its key takes seconds, so the result is kept until an input changes."""

import json
import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from nbformat import NotebookNode

from helpers.checks.check_data import CheckData
from helpers.checks.notebook.cells import nbgrader_metadata
from helpers.course.assignment.grader_hash import grader_hash_of
from helpers.course.assignment.model import ProblemSet, TemplateCell, signs
from helpers.course.assignment.numbers import variant_assignment_of
from helpers.course.assignment.source import (
    files_beside,
    fill_points,
    for_students,
    heading,
    joined_cell,
    joined_id,
    read_source,
    read_sources,
    source_fingerprint,
    students_files,
)
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import STATE, Course
from helpers.course.sandbox.limits import Limits
from helpers.course.sandbox.readable import PACKAGE
from helpers.course.submitted import digest
from helpers.questions.key_files import has_key
from helpers.questions.variants import VariantAssignment

# Tests that import the instructors' packages cannot run in the sandbox, with or without a key.
USES_REFERENCE = re.compile(r"\bhelpers(?:\.| import .*\b)(?:reference|questions)\b")
SETTINGS = ("LockCells", "ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "CourseDirectory", "IgnorePattern")


def read_problem_set(course: Course, assignment: str) -> ProblemSet:
    """Return the set with the class's numbers, from the cache if none of its inputs has changed."""
    source, variant_assignment = read_source(course, assignment), variant_assignment_of(course, assignment)
    grader_hash = grader_hash_of(course, assignment)
    settings = repr([course.config.get(name) or None for name in SETTINGS])
    inputs = digest(
        [course.notebook_name(assignment), source, grader_hash, repr(variant_assignment), settings, _installation()]
    )
    path = course.root / STATE / "cache" / f"{assignment}.pickle"
    try:
        kept_for, _, pickled = path.read_bytes().partition(b"\n")
        problem_set = pickle.loads(pickled) if kept_for == inputs.encode() else None
    except (OSError, pickle.PickleError, EOFError):
        problem_set = None
    if problem_set is None:
        problem_set = replace(build_problem_set(course, assignment, variant_assignment), grader_hash=grader_hash)
        with suppress(OSError):
            write_whole(path, f"{inputs}\n".encode() + pickle.dumps(problem_set))
    limits = Limits.from_settings(course.config.Grading)
    current: dict[str, Any] = {
        "signs": signs_of_course(course),
        "seconds": (limits.cell_seconds, limits.total_seconds),
    }
    return replace(problem_set, **current, notebooks=tuple(replace(each, **current) for each in problem_set.notebooks))


@cache
def _installation() -> str:
    """Return a digest that changes with our own code, whose objects the cache holds."""
    return digest([(str(path), path.stat().st_mtime_ns) for path in sorted(PACKAGE.rglob("*.py"))])


def build_problem_set(course: Course, assignment: str, variant_assignment: VariantAssignment) -> ProblemSet:
    """Read the set with these numbers, whatever the settings say, and without the cache."""
    files = {name: path.read_bytes() for name, path in files_beside(course, assignment).items()}
    notebooks = [
        _build(course, assignment, variant_assignment, files, *each)
        for each in read_sources(course, assignment).items()
    ]
    if len(notebooks) == 1 or not all(each.is_plain for each in notebooks):
        course.source_notebook(assignment)  # It refuses several.
        return notebooks[0]
    templates = tuple(
        template for number, notebook in enumerate(notebooks) for template in _joined_templates(number, notebook)
    )
    if twice := [
        name for name, count in Counter(template.grade_id for template in templates).items() if name and count > 1
    ]:
        raise CourseError(f"Two notebooks of {assignment} would both have a cell {twice[0]}. Rename one of them.")
    shared = {name: files[name] for name in sorted(for_students(course, files, templates))}
    return replace(
        notebooks[0],
        file_name=course.notebook_name(assignment),
        templates=templates,
        files=shared,
        private_files={name: content for name, content in files.items() if name not in shared},
        source=source_fingerprint(read_source(course, assignment)),
        notebooks=tuple(replace(each, files=shared, private_files={}) for each in notebooks),
    )


def _joined_templates(number: int, notebook: ProblemSet) -> Iterator[TemplateCell]:
    name = notebook.file_name
    opening = heading(number, name)
    yield TemplateCell("prose", opening, opening["source"], opening["source"], "", None, False)
    for template in notebook.templates:
        yield replace(
            template, cell=joined_cell(number, name, template.cell), grade_id=joined_id(name, template.grade_id)
        )


def _build(
    course: Course,
    assignment: str,
    variant_assignment: VariantAssignment,
    files: dict[str, bytes],
    file_name: str,
    notebook: NotebookNode,
) -> ProblemSet:
    from helpers.course.assignment.template_cells import template_cells_of

    fingerprint = source_fingerprint(notebook)
    fill_points(notebook.cells)
    check_data, variant_answers = CheckData(assignment), b""
    if has_key(course.source / assignment):
        from helpers.course.assignment.fill import fill_from_key, using_key

        check_data = fill_from_key(notebook, course.source / assignment, variant_assignment)
        with using_key(course.source / assignment) as key:
            variant_assignment = key.pinned(variant_assignment)
            variant_answers = pickle.dumps(key.variant_answers(variant_assignment)) if check_data.is_personal else b""
    templates = template_cells_of(course, course.source / assignment / file_name, notebook)
    shared = for_students(course, files, templates)
    modules = [content.decode(errors="replace") for name, content in files.items() if name.endswith(".py")]
    code = [*(template.cell["source"] for template in templates if template.role == "test"), *modules]
    return ProblemSet(
        assignment=assignment,
        file_name=file_name,
        templates=templates,
        metadata={"kernelspec": dict(notebook.metadata.get("kernelspec", {})), "language_info": {"name": "python"}},
        files={name: content for name, content in files.items() if name in shared},
        private_files={name: content for name, content in files.items() if name not in shared},
        variant_assignment=variant_assignment,
        check_data=check_data,
        source=fingerprint,
        variant_answers=variant_answers,
        is_plain=not has_key(course.source / assignment) and not any(map(USES_REFERENCE.search, code)),
        students_files=students_files(course, assignment),
        ignored_stderr=ignoring.get("pattern", "") if (ignoring := course.config.IgnorePattern).get("enabled") else "",
    )


def signs_of_course(course: Course) -> dict[str, frozenset[str]]:
    """Return what identifies each assignment, by its name, and each lecture, as "the lecture NAME"."""
    by_name: dict[str, frozenset[str]] = defaultdict(frozenset)
    for path in sorted(course.source.glob("[!.]*/*.ipynb")):
        name = path.parent.name if path.parent.name != "lectures" else f"the lecture {path.stem}"
        with suppress(ValueError, KeyError, TypeError):  # Another assignment's fault must not stop this one.
            cells = json.loads(path.read_bytes())["cells"]
            marks = [nbgrader_metadata(cell).get("grade_id", "") for cell in cells]
            found = (
                signs(cell.get("id", ""), mark, "".join(cell["source"]))
                for cell, mark in zip(cells, marks, strict=True)
            )
            by_name[name] = by_name[name].union(*found)
    return dict(by_name)
