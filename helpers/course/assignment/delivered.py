"""Fingerprints of source/: as the course delivered it, and as it was when each handout was built."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from helpers.course.assignment.grader_hash import grader_hash_of
from helpers.course.assignment.numbers import variant_assignment_of
from helpers.course.assignment.source import read_notebook, source_fingerprint
from helpers.course.errors import CourseError
from helpers.course.folder import LECTURES, PRACTICE, Course
from helpers.course.store.state import read_state, write_state
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import digest, files_in


def fingerprint(path: Path) -> str:
    """Return a digest of what an author can edit in the file. Outputs and the kind of line end do not count."""
    if path.suffix != ".ipynb":
        return digest(path.read_bytes().replace(b"\r\n", b"\n").hex())
    notebook = read_notebook(path)
    # JupyterLab adds empty values of these when it merely shows them.
    extras = [
        (cell.metadata.get("tags"), cell.metadata.get("slideshow", {}).get("slide_type"), cell.get("attachments"))
        for cell in notebook.cells
    ]
    return digest([source_fingerprint(notebook), [[each or None for each in extra] for extra in extras]])


def parts_of(source: Path, of_file: Callable[[Path], str] = fingerprint) -> dict[str, str]:
    """Return a fingerprint of each set's folder, each lecture and each unit's practice, by its path in source/."""
    parts: dict[str, dict[str, str]] = {}
    for name, path in files_in(source, most=None).items():
        depth = 2 if name.startswith(f"{PRACTICE}/") else 1
        part = name if name.startswith(f"{LECTURES}/") else "/".join(name.split("/")[:depth])
        parts.setdefault(part, {})[name] = of_file(path)
    return {part: digest(sorted(files.items())) for part, files in sorted(parts.items())}


def note_delivered(course: Course, parts: Mapping[str, str]) -> None:
    """Remember these fingerprints, which `read_state(course, "delivered")` gives back."""
    in_transaction(course, lambda book: write_state(book.db.connection(), "delivered", parts))


def note_released(course: Course, assignment: str, lectures: list[str]) -> None:
    """Remember when a set was first released, and from what it and its lectures were last built."""
    first = read_state(course, "released").get(assignment, {}).get("time")
    entry = {
        "time": first or f"{datetime.now(UTC):%Y-%m-%d %H:%M}",
        "lectures": lectures,
        "inputs": _handout_inputs(course, assignment, lectures),
    }
    in_transaction(course, lambda book: write_state(book.db.connection(), "released", {assignment: entry}))


def handout_is_out_of_date(course: Course, assignment: str, release: dict[str, Any]) -> bool:
    """Tell whether anything has changed since `note_released` stored this entry."""
    try:
        return bool(release["inputs"] != _handout_inputs(course, assignment, release["lectures"]))
    except (CourseError, FileNotFoundError):
        return True


def _handout_inputs(course: Course, assignment: str, lectures: list[str]) -> str:
    paths = [*course.source_notebooks(assignment), *(course.source / LECTURES / name for name in lectures)]
    numbers = variant_assignment_of(course, assignment)
    settings = [numbers.mode, numbers.secret, course.config.Course.get("source_asides", True)]
    return digest([*map(fingerprint, paths), grader_hash_of(course, assignment), settings])
