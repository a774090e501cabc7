"""Every change of a mark or comment.

Triggers in the gradebook note what any program changes, Formgrader included, and when. Who did it and why is known
only of the changes that `course` makes itself.
"""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Literal

from nbgrader.api import Gradebook
from sqlalchemy import bindparam, delete, func, insert, select, update

from helpers.course.folder import Course
from helpers.course.store.tables import HISTORY
from helpers.course.store.transactions import in_transaction

What = Literal["mark", "extra credit", "automatic points", "comment", "note"]
LATEST = select(func.coalesce(func.max(HISTORY.c.id), 0))
EXPLAIN = update(HISTORY).where(HISTORY.c.id > bindparam("latest"), HISTORY.c.why.is_(None))


def now() -> datetime:
    """Return the time in UTC without a zone, as nbgrader keeps its times."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "instructor"


@dataclass(frozen=True)
class Reason:
    who: str
    why: str
    time: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Change:
    time: datetime
    assignment: str
    student: str
    grade_id: str
    what: What
    before: str | None
    after: str | None
    # The rubric items that the new mark was given for, as they were worded then.
    items: list[str] | None
    # None where the change was made by a program that does not say.
    who: str | None
    why: str | None


@contextmanager
def explained(book: Gradebook, why: str, who: str = "") -> Iterator[None]:
    """Record who made the changes in this block, and why."""
    latest = book.db.scalar(LATEST)
    yield
    book.db.execute(EXPLAIN, {"latest": latest, "who": who or login_name(), "why": why})


@contextmanager
def recorded_as(book: Gradebook, changes: list[Change], row_id: str) -> Iterator[None]:
    """Store these changes of one grade in place of what the triggers log in this block."""
    latest = book.db.scalar(LATEST)
    yield
    book.db.execute(delete(HISTORY).where(HISTORY.c.id > latest))
    if changes:
        book.db.execute(insert(HISTORY), [asdict(change) | {"row_id": row_id} for change in changes])


def add_note(book: Gradebook, assignment: str, student: str, text: str, why: str, who: str = "") -> None:
    """Record a decision about a whole submission."""
    change = Change(now(), assignment, student, "", "note", None, text, None, who or login_name(), why)
    book.db.execute(insert(HISTORY), asdict(change))


def history_of(course: Course, assignment: str, student: str) -> list[Change]:
    """Return one student's changes, in the order in which they reached the gradebook."""
    query = select(*HISTORY.c[1:-1]).filter_by(assignment=assignment, student=student).order_by(HISTORY.c.id)
    return in_transaction(course, lambda book: [Change(*row) for row in book.db.execute(query)], writes=False)


def last_changes(book: Gradebook, assignment: str) -> dict[str, int]:
    """Return, by student, the id of the latest change to a mark or a comment."""
    query = select(HISTORY.c.student, func.max(HISTORY.c.id)).filter_by(assignment=assignment)
    rows = book.db.execute(query.where(HISTORY.c.what != "note").group_by(HISTORY.c.student))
    return {row[0]: row[1] for row in rows}
