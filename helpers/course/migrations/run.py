"""Backs up an older class folder, and converts it.

Every step changes nothing where it has been done, and the format is stamped last, together with the gradebook's
changes. So the next run finishes a migration that was killed.
"""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Gradebook

from helpers.course.assignment.delivered import fingerprint, note_delivered, parts_of
from helpers.course.assignment.source import read_notebook, source_fingerprint
from helpers.course.errors import CourseError
from helpers.course.files import delete, write_whole, zipped
from helpers.course.folder import CONFIG_FILE, STATE, Course
from helpers.course.migrations import settings, sources, stored
from helpers.course.store.state import format_in, reading, require_format, write_state
from helpers.course.store.tables import FORMAT
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import files_in

BACKUP = Path("backups", f"before-format-{FORMAT}.zip")


def is_older(course: Course) -> bool:
    """Return whether the folder needs converting. A copy from git has no gradebook, but its settings show it."""
    with reading(course) as connection:
        found = format_in(connection)
    if found is not None and found > FORMAT:
        require_format(found)
    return found not in (None, FORMAT) or settings.are_older(course)


def migrate(course: Course) -> list[str]:
    """Convert the folder to today's format, and return what to tell the instructor."""
    state = stored.read_state_files(course)
    backup = _back_up(course)
    stored.move_attempts(course)
    stored.convert_history(course)
    state["delivered"], unknown = _convert_files(course, backup, state["delivered"])

    def convert(book: Gradebook) -> None:
        stored.convert(course, book, state)
        write_state(book.db.connection(), "folder", {"format": FORMAT})

    in_transaction(course, convert, any_format=True)
    stored.delete_state_files(course)
    lines = [f"Converted the folder to format {FORMAT}. What it held before is in {backup.relative_to(course.root)}."]
    return lines + unknown


def migrate_copy(old: Course, copy: Course) -> list[str]:
    """Convert what `copy_class` took from an older class, which is only read. Returns what to mend by hand."""
    (copy.root / STATE).mkdir(exist_ok=True)
    delivered, unknown = _convert_files(copy, _back_up(copy), stored.read_state_files(old)["delivered"])
    note_delivered(copy, delivered)
    delete((copy.root / BACKUP).parent)
    return unknown


def _convert_files(course: Course, backup: Path, delivered: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    """Convert source/ and the settings. Returns the new fingerprints of what was delivered, and what to mend."""
    delivered, unknown = _delivered(course, backup, delivered), sources.convert(course.source)
    settings.convert(course)
    return delivered, [f"Mend this by hand, as the name no longer exists: {line}" for line in unknown]


def _back_up(course: Course) -> Path:
    """Zip all that the migration changes. A killed run's backup is the true one, and is kept."""
    path = course.root / BACKUP
    if path.is_file():
        return path
    paths = {f"source/{name}": each for name, each in files_in(course.source, most=None).items()}
    paths |= {f"{STATE}/{each.name}": each for each in (course.root / STATE).glob("*.json")}
    files = {name: each.read_bytes() for name, each in (paths | {CONFIG_FILE: course.root / CONFIG_FILE}).items()}
    with reading(course) as connection:
        if connection and isinstance(database := connection.connection.driver_connection, sqlite3.Connection):
            with TemporaryDirectory(dir=course.root / STATE) as scratch:
                with closing(sqlite3.connect(copy := Path(scratch, "gradebook.db"))) as target:
                    database.backup(target)
                files[copy.name] = copy.read_bytes()
    write_whole(path, zipped(files), mode=0o600)
    return path


def _delivered(course: Course, backup: Path, delivered: dict[str, str]) -> dict[str, str]:
    """Return the fingerprints of what was delivered, such that our own rewriting is no edit of the instructor's."""
    with TemporaryDirectory(dir=course.root / STATE) as scratch:
        try:
            with zipfile.ZipFile(backup) as archive:
                archive.extractall(scratch)
        except zipfile.BadZipFile as error:
            raise CourseError(f"{backup} is damaged. Move it away, and run `course update` again.") from error
        before = parts_of(source := Path(scratch, "source"), _older_fingerprint)
        sources.convert(source)
        return delivered | {part: now for part, now in parts_of(source).items() if before[part] == delivered.get(part)}


def _older_fingerprint(path: Path) -> str:
    """Formats 1 and 2 left a notebook's tags, slide types and pictures out of its fingerprint."""
    return source_fingerprint(read_notebook(path)) if path.suffix == ".ipynb" else fingerprint(path)
