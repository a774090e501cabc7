"""What the course put in a class's source/, so that the instructor's own changes can be told from it."""

import json
from pathlib import Path

from helpers.course.assignment.source import read_notebook, source_fingerprint
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import LECTURES, STATE, Course
from helpers.course.submissions.handed_in import digest, files_in

RELEASE_1_0 = Path(__file__).parent / "release-1.0.json"
"""That release kept no record in the class folder."""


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


def read_delivered(course: Course) -> dict[str, str]:
    path = _path(course) if _path(course).is_file() else RELEASE_1_0
    try:
        return dict(json.loads(path.read_bytes())["parts"])
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Restore it from your backup, or delete it.") from error


def write_delivered(course: Course, parts: dict[str, str]) -> None:
    write_whole(_path(course), json.dumps({"format": 1, "parts": parts}, indent=1))


def _path(course: Course) -> Path:
    return course.root / STATE / "delivered.json"
