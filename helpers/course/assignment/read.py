"""Reads a problem set from source/. Running its key takes seconds, so the result is kept until an input changes."""

import json
import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from helpers.checks.worksheet import Worksheet
from helpers.course.assignment.model import ProblemSet, signs
from helpers.course.assignment.numbers import dealing_of
from helpers.course.assignment.points import fill_points
from helpers.course.assignment.recipe import recipe_of
from helpers.course.assignment.shared_files import files_beside, for_students
from helpers.course.assignment.source import read_source, source_fingerprint
from helpers.course.files import write_whole
from helpers.course.folder import STATE, Course
from helpers.course.sandbox.limits import Limits
from helpers.course.submissions.handed_in import digest
from helpers.reference.dealing import Dealing
from helpers.reference.shipped import KEY_FILE

SETTINGS = ("LockCells", "ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "CourseDirectory")


def read_problem_set(course: Course, assignment: str) -> ProblemSet:
    source, dealing = read_source(course, assignment), dealing_of(course, assignment)
    recipe = recipe_of(course, assignment, [cell.source for cell in source.cells if cell.cell_type == "code"])
    settings = repr([course.config.get(name) or None for name in SETTINGS])
    inputs = digest([course.source_notebook(assignment).name, source, recipe, repr(dealing), settings])
    path = course.root / STATE / "cache" / f"{assignment}.pickle"
    try:
        kept_for, _, pickled = path.read_bytes().partition(b"\n")
        problem_set = pickle.loads(pickled) if kept_for == inputs.encode() else None
    except (OSError, pickle.PickleError, EOFError):
        problem_set = None
    if problem_set is None:
        problem_set = replace(build_problem_set(course, assignment, dealing), recipe=recipe)
        with suppress(OSError):
            write_whole(path, f"{inputs}\n".encode() + pickle.dumps(problem_set))
    limits = Limits.from_settings(course.config.Grading)
    return replace(
        problem_set, signs=dict(_signs_of_course(course)), seconds=(limits.cell_seconds, limits.total_seconds)
    )


def build_problem_set(course: Course, assignment: str, dealing: Dealing) -> ProblemSet:
    """The set with these numbers, whatever the settings say."""
    from helpers.course.assignment.slots import slots_of

    notebook = read_source(course, assignment)
    fingerprint = source_fingerprint(notebook)
    files = {name: path.read_bytes() for name, path in files_beside(course, assignment).items()}
    fill_points(notebook.cells)
    worksheet, variant_answers = Worksheet(assignment), b""
    if KEY_FILE in files:
        from helpers.course.assignment.fill import fill_from_key, using_key

        worksheet = fill_from_key(notebook, course.source / assignment, dealing)
        with using_key(course.source / assignment) as key:
            dealing = key.pinned(dealing)
            variant_answers = pickle.dumps(key.variant_answers(dealing)) if worksheet.is_personal else b""
    slots = slots_of(course, assignment, notebook)
    shared = for_students(course, files, slots)
    return ProblemSet(
        assignment=assignment,
        file_name=course.source_notebook(assignment).name,
        slots=slots,
        metadata={"kernelspec": dict(notebook.metadata.get("kernelspec", {})), "language_info": {"name": "python"}},
        files={name: content for name, content in files.items() if name in shared},
        private_files={name: content for name, content in files.items() if name not in shared},
        dealing=dealing,
        worksheet=worksheet,
        source=fingerprint,
        variant_answers=variant_answers,
    )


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
