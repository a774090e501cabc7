"""Deletes one student from the gradebook."""

import json
from collections.abc import Callable
from typing import Any

from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import delete, select, update

from helpers.course.folder import Course
from helpers.course.gradebook.submission_log import hand_over, submission_log_in, write_submission_log
from helpers.course.store.state import reading, state_in, write_state
from helpers.course.store.tables import HISTORY, MARKINGS, OWN_TABLES, RECORDS, SHARES

# The columns, and the fields in JSON, in which a sentence about one student's work can name another.
TEXT_COLUMNS = [
    Comment.__table__.c.manual_comment,
    *HISTORY.c["before", "after", "why"],
    *SHARES.c["sent", "merged", "rival"],
    MARKINGS.c.why,
]
TEXT_FIELDS = ("cause", "notes", "review_flags", "accepted", "set_aside", "comments")


def pass_on(book: Gradebook, assignment: str, student: str, partner: str) -> None:
    """File a group's marks and their history under a partner, and take the student out of the group."""
    hand_over(book, assignment, {student: partner})
    log = submission_log_in(book)
    old, new = log[assignment][student], log[assignment][partner]
    new.current, new.sent_as, new.seen = old.current, old.sent_as, old.seen
    old.current, old.group = None, ""
    write_submission_log(book, log)


def erase(book: Gradebook, student: str, keys: set[str], redact: Callable[[Any], Any]) -> None:
    """Delete the student's rows, and redact their name in everybody else's, within the caller's transaction."""
    submissions = select(SubmittedAssignment.id).filter_by(student_id=student)
    notebooks = select(SubmittedNotebook.id).where(SubmittedNotebook.assignment_id.in_(submissions))
    grades = select(Grade.id).where(Grade.notebook_id.in_(notebooks))
    own_rows: list[tuple[Any, Any]] = [
        *((each, grades) for each in (MARKINGS.c.grade, SHARES.c.key)),
        *((each.__table__.c.notebook_id, notebooks) for each in (Grade, Comment)),
        (SubmittedNotebook.__table__.c.assignment_id, submissions),
        (SubmittedAssignment.__table__.c.student_id, [student]),
        (Student.__table__.c.id, [student]),
        *((table.c.student, [student]) for table in OWN_TABLES.tables.values() if "student" in table.c),
    ]
    for column, values in own_rows:
        book.db.execute(delete(column.table).where(column.in_(values)))
    for column in TEXT_COLUMNS:  # The comments come first, as a trigger copies their old text into the history.
        _rewrite(book, column, redact)
    _rewrite(book, RECORDS.c.record, lambda text: _redacted_record(text, redact))
    log = submission_log_in(book)
    for entries in log.values():
        entries.pop(student, None)
        for entry in entries.values():
            entry.group, entry.uploaded_as = redact(entry.group), redact(entry.uploaded_as)
            entry.sent_as = "" if entry.sent_as in keys else entry.sent_as
            entry.upload = entry.upload if redact(entry.upload) == entry.upload else ""
    write_submission_log(book, log)
    for kind in ("exemptions", "exports"):
        for name, by_student in state_in(book.db.connection(), kind).items():
            by_student.pop(student, None)
            write_state(book.db.connection(), kind, {name: by_student or None})


def _redacted_record(text: str, redact: Callable[[Any], Any]) -> str:
    """Redact a record's sentences. The id that was typed into a notebook stays, as it decides the work's numbers."""
    record = json.loads(text)
    earlier = record.get("earlier", [])
    for part in (record, *earlier, *(attempt["marks"] for attempt in earlier)):
        part |= {name: redact(part[name]) for name in TEXT_FIELDS if name in part}
    return json.dumps(record)


def _rewrite(book: Gradebook, column: Any, change: Callable[[Any], Any]) -> None:
    keys = list(column.table.primary_key)
    for value, *row in book.db.execute(select(column, *keys)).all():
        if (new := change(value)) != value:
            same_row = (key == each for key, each in zip(keys, row, strict=True))
            book.db.execute(update(column.table).where(*same_row).values({column: new}))


def compact(course: Course) -> None:
    """Rebuild an SQLite gradebook, whose file keeps deleted rows in its free pages."""
    with reading(course) as connection:
        if connection and connection.engine.name == "sqlite":
            connection.exec_driver_sql("VACUUM")
