"""What the course put in a class's source/, so that the instructor's own changes can be told from it."""

from collections.abc import Mapping
from pathlib import Path

from helpers.course.assignment.source import read_notebook, source_fingerprint
from helpers.course.folder import LECTURES, Course
from helpers.course.store.state import write_state
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import digest, files_in


def parts_of(source: Path) -> dict[str, str]:
    """A fingerprint of each set's folder and of each lecture, by its path in source/."""
    parts: dict[str, dict[str, str]] = {}
    for name, path in files_in(source, most=None).items():
        part = name if name.startswith(f"{LECTURES}/") else name.partition("/")[0]
        parts.setdefault(part, {})[name] = _fingerprint(path)
    return {part: digest(sorted(files.items())) for part, files in sorted(parts.items())}


def _fingerprint(path: Path) -> str:
    """Running a notebook and saving it is no change, and neither are another system's line ends."""
    if path.suffix == ".ipynb":
        return source_fingerprint(read_notebook(path))
    return digest(path.read_bytes().replace(b"\r\n", b"\n").hex())


def note_delivered(course: Course, parts: Mapping[str, str]) -> None:
    """Remember these fingerprints, which `read_state(course, "delivered")` gives back."""
    in_transaction(course, lambda book: write_state(book.db.connection(), "delivered", parts))
