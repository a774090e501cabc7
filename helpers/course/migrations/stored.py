"""Moves the state files of .course/ into the gradebook, and converts the grader's records."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import inspect, select, update
from sqlalchemy.schema import CreateColumn

from helpers.course.errors import CourseError
from helpers.course.folder import STATE, Course
from helpers.course.gradebook.graded_work import (
    LONGEST_SENTENCE,
    NOT_COMPLETED,
    NOT_RIGHT,
    Finding,
    FindingKind,
    Reading,
    error_of,
    read_cells,
)
from helpers.course.store.state import StateKind, reading, state_in, write_state
from helpers.course.store.tables import HISTORY, MARKINGS, RECORDS, ROW_NAMES, SHARES, WATCHED
from helpers.course.submitted import COLLECTED

# By kind of state: its file, the key that holds the entries, and the last format that the file had.
FILES: dict[StateKind, tuple[str, str, int]] = {
    "submissions": ("ledger.json", "assignments", 2),
    "variants": ("numbers.json", "assignments", 1),
    "delivered": ("delivered.json", "parts", 1),
    "editions": ("editions.json", "files", 1),
}
# Release 1.0 kept no record of what it had put in source/.
DELIVERED_BY_1_0 = Path(__file__).with_name("delivered-1.0.json")
RENAMED_FIELDS = {"recipe": "grader_hash", "numbering": "assigned_variants", "doubts": "review_flags"}
ERRORS: dict[str, FindingKind] = {
    "CheckFailed": "wrong",
    "Unanswered": "unanswered",
    "KnownMistake": "mistake",
    "NotAllowed": "not-allowed",
}


def read_state_files(course: Course) -> dict[StateKind, dict[str, Any]]:
    state: dict[StateKind, dict[str, Any]] = {}
    for kind, (name, key, last_format) in FILES.items():
        path = course.root / STATE / name
        path = DELIVERED_BY_1_0 if kind == "delivered" and not path.is_file() else path
        try:
            content: Any = json.loads(path.read_bytes()) if path.is_file() else {"format": 1, key: {}}
            if content["format"] > last_format:
                raise ValueError(f"no release wrote format {content['format']}")
            state[kind] = dict(content[key])
        except (ValueError, KeyError, TypeError) as error:
            raise CourseError(f"{path} is damaged ({error}). Restore it from your backup. Nothing changed.") from error
    return state


def delete_state_files(course: Course) -> None:
    for name, _, _ in FILES.values():
        (course.root / STATE / name).unlink(missing_ok=True)
    shutil.rmtree(course.root / STATE / "cache", ignore_errors=True)


def move_attempts(course: Course) -> None:
    if (old := course.root / STATE / "attempts").is_dir():
        course.submitted.mkdir(exist_ok=True)
        shutil.move(old, course.attempts)


def convert_history(course: Course) -> None:
    """Drop the old triggers, and give our tables the columns that have been added since."""
    with reading(course) as connection:
        if not (connection and inspect(connection).has_table(HISTORY.name)):
            return
        for table in (HISTORY, MARKINGS, SHARES):
            present = {column["name"] for column in inspect(connection).get_columns(table.name)}
            for added in (column for column in table.c if column.name not in present):
                connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD {CreateColumn(added).compile(connection)}")
        if connection.engine.name == "sqlite":
            for _, column in WATCHED.values():
                for trigger in (f"course_history_{column}", f"course_watch_{column}"):
                    connection.exec_driver_sql(f"DROP TRIGGER IF EXISTS {trigger}")
            connection.exec_driver_sql(
                f"UPDATE course_history AS past SET row_id = (SELECT id FROM ({ROW_NAMES.format(table='grade')}) "
                "WHERE (assignment, student, grade_id) = (past.assignment, past.student, past.grade_id))"
            )
        connection.commit()


def convert(course: Course, book: Gradebook, state: dict[StateKind, dict[str, Any]]) -> None:
    """Store the state and convert the records, within one transaction. What a killed run has stored stays."""
    for assignment, entries in state["submissions"].items():
        for student, entry in entries.items():
            _complete_entry(entry, course.submitted / student / assignment)
    for kind, entries in state.items():
        write_state(book.db.connection(), kind, entries | state_in(book.db.connection(), kind))
    for assignment, student, text in book.db.execute(select(RECORDS)).all():
        record = json.loads(text)
        record = {RENAMED_FIELDS.get(name, name): value for name, value in record.items()}
        if record.pop("format", None) == 1:
            notebook = next((course.autograded / student / assignment).glob("*.ipynb"), None)
            record["findings"] = _findings_in(notebook) if notebook else {}
        row = update(RECORDS).filter_by(assignment=assignment, student=student)
        book.db.execute(row.values(record=json.dumps(record)))


def _complete_entry(entry: dict[str, Any], folder: Path) -> None:
    """Add what release 1.0 did not log: the name of a Canvas upload, and today's form of Moodle's folder."""
    entry["upload"] = re.sub(r"(?<=_assignsubmission_file)/$", "_/", entry.get("upload", ""))
    if entry.get("lms") == "canvas" and not entry.get("uploaded_as"):
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            files = json.loads((folder / COLLECTED).read_bytes())["files"].values()
            (entry["uploaded_as"],) = {path.partition("/")[0] for path in files}


def _findings_in(notebook: Path) -> dict[str, dict[str, Any]]:
    """Read a notebook's findings from its errors, the only place in which release 1.0 kept them."""
    findings = {}
    for cell in read_cells(notebook):
        metadata = cell["metadata"].get("nbgrader", {})
        if not (metadata.get("grade") and not metadata.get("solution") and (error := error_of(cell))):
            continue
        name, message = error
        if name not in ERRORS:
            finding = Finding("wrong", NOT_RIGHT if name == "AssertionError" else NOT_COMPLETED)
        elif see := re.search(r" See lecture (\d+), “([^“”]+)”\.\Z", message):
            finding = Finding(ERRORS[name], message[: see.start()][:LONGEST_SENTENCE], "", Reading(int(see[1]), see[2]))
        else:
            finding = Finding(ERRORS[name], message[:LONGEST_SENTENCE])
        findings[metadata["grade_id"]] = asdict(finding)
    return findings
