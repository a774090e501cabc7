"""What lies in submitted/. Nothing here writes to it."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from helpers.checks.notebook.cells import printable
from helpers.course.folder import Course
from helpers.course.sandbox.limits import MB

TIMESTAMP = "timestamp.txt"
TIMESTAMP_FORMAT = "%Y-%m-%d %H:%M:%S.%f UTC"
SECRET = "submission_secret.txt"  # The exchange adds it.
COLLECTED = "collected.json"
MOST_FILES = 500
# Read as JSON, a file of `{},` takes 25 times its size in memory.
MOST_VALUES = 3_000_000
LARGEST_HASHED = 2**30
LITTER = {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"}


class Ungradable(Exception):
    """A submission cannot be given a score; the message says why."""


@dataclass(frozen=True)
class Receipt:
    """When and how a submission came in."""

    time: datetime | None
    time_is_unreadable: bool = False
    late: bool = False
    notes: tuple[str, ...] = ()
    review: bool = False
    attempt_id: str = ""  # from `course collect`


def submitters(course: Course, assignment: str) -> list[str]:
    folders = course.submitted.glob("[!.]*")
    return sorted(folder.name for folder in folders if (folder / assignment).is_dir())


def files_in(folder: Path, most: int | None = MOST_FILES + 1) -> dict[str, Path]:
    """The files by relative name. The listing stops as soon as it shows that there are too many."""
    return {path.relative_to(folder).as_posix(): path for path in islice(_walk(folder), most)}


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in LITTER)
        for name in sorted(set(names) - LITTER - {TIMESTAMP, COLLECTED}):
            path = Path(parent, name)
            # A link could point at the solutions.
            if not name.startswith(".") and not path.is_symlink() and path.is_file():
                yield path


def fingerprint(files: dict[str, Path]) -> str:
    return digest([(name, _content_digest(path)) for name, path in files.items()])


def _content_digest(path: Path) -> str:
    try:
        if (size := path.stat().st_size) > LARGEST_HASHED:
            return str(size)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def parse_notebook(content: bytes) -> Any:
    """Return the JSON in a student's file. Raises Ungradable if that could take too much memory."""
    if sum(map(content.count, (b",", b"[", b"{"))) > MOST_VALUES:
        raise Ungradable(f"holds more than {MOST_VALUES:,} values; clear its largest outputs")
    return json.loads(content)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def receipt(folder: Path) -> Receipt:
    try:
        time, unreadable = time_in(folder / TIMESTAMP), False
    except (OSError, ValueError, OverflowError, TypeError) as error:
        time, unreadable = None, not isinstance(error, FileNotFoundError)
    try:
        collected = json.loads((folder / COLLECTED).read_bytes())
        notes = tuple(printable(note, 1000) for note in collected.get("notes", ()))
        late, review = bool(collected.get("late")), bool(collected.get("review"))
        return Receipt(time, unreadable, late, notes, review, str(collected.get("attempt", "")))
    except FileNotFoundError:
        return Receipt(time, unreadable)
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        return Receipt(time, unreadable, False, (f"{COLLECTED} cannot be read, so lateness may be unknown.",), True)


def time_in(path: Path) -> datetime:
    """Return the time in a timestamp.txt, in UTC without a zone. Raises ValueError if it is not one time."""
    with path.open(encoding="utf-8-sig") as file:
        text = file.read(200).strip()
    if not re.match(r"\d{4}-\d\d-\d\d", text):
        raise ValueError("day and month could be either way round")
    with suppress(ValueError):  # What we and the exchange write is read many times as quickly this way.
        return datetime.strptime(text, TIMESTAMP_FORMAT)
    from nbgrader.utils import parse_utc

    # After a space, nbgrader would read +0100 as a hundred seconds.
    return parse_utc(re.sub(r" (?=[+-]\d)", "", text))


def read_files(files: dict[str, Path], most_mb: float) -> dict[str, bytes]:
    if len(files) > MOST_FILES:
        raise Ungradable(f"The submission has more than {MOST_FILES} files.")
    try:
        if (size := sum(path.stat().st_size for path in files.values()) / MB) > most_mb:
            raise Ungradable(f"The submission is {size:.1f} MB, over the size limit of {most_mb:g} MB.")
        return {name: path.read_bytes() for name, path in files.items()}
    except OSError as error:
        raise Ungradable(f"{printable(Path(error.filename or '').name)} cannot be read: {error.strerror}.") from error
