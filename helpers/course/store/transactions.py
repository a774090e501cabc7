"""Opens the gradebook, runs transactions on it, and lets one command at a time change a class."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from filelock import FileLock, Timeout
from sqlalchemy import delete, false
from sqlalchemy.exc import DatabaseError

from helpers.course.errors import CourseError
from helpers.course.folder import STATE, Course
from helpers.course.store.state import PATIENCE_SECONDS, WAITING, format_in, require_format, write_state
from helpers.course.store.tables import FORMAT, HISTORY, STATE_TABLE, add_own_tables, complete_history

if TYPE_CHECKING:  # Importing nbgrader takes a second.
    from nbgrader.api import Gradebook

Returned = TypeVar("Returned")
# With the lock from the start, nothing changes between what a transaction reads and what it writes.
TAKE_WRITE_LOCK = delete(HISTORY).where(false())


@contextmanager
def open_gradebook(course: Course, any_format: bool = False) -> Iterator["Gradebook"]:
    """Open the gradebook, which is made if there is none. Only a migration passes `any_format`."""

    def prepare() -> None:
        with book.engine.begin() as connection:
            found = format_in(connection)
            if not any_format:
                require_format(found)
            if found is None:
                STATE_TABLE.create(connection, checkfirst=True)
                write_state(connection, "folder", {"format": FORMAT})
            add_own_tables(connection)
            complete_history(connection)

    with _patiently(course.gradebook) as book:
        _patiently(prepare)
        yield book


def in_transaction(
    course: Course, work: Callable[["Gradebook"], Returned], *, writes: bool = True, any_format: bool = False
) -> Returned:
    """Open the gradebook for one transaction."""
    with open_gradebook(course, any_format) as book:
        return transact(book, lambda: work(book), writes=writes)


def transact(book: "Gradebook", work: Callable[[], Returned], *, writes: bool = True) -> Returned:
    """Do all of `work` or none of it, starting again for as long as another program holds the gradebook."""

    def attempt() -> Returned:
        try:
            if writes:
                book.db.execute(TAKE_WRITE_LOCK)
            value = work()
            book.db.commit()
        except BaseException:
            book.db.rollback()
            raise
        return value

    return _patiently(attempt)


def _patiently(work: Callable[[], Returned]) -> Returned:
    from nbgrader.api import InvalidEntry

    deadline, announced = time.monotonic() + PATIENCE_SECONDS, False
    while True:
        try:
            return work()
        except (DatabaseError, InvalidEntry) as error:
            if "locked" not in str(reason := getattr(error, "orig", error)):
                raise CourseError(f"The gradebook cannot be used: {reason}") from error
            if time.monotonic() > deadline:
                raise CourseError(
                    "The gradebook stays locked. Close the program that holds it and try again."
                ) from error
        if not announced:
            print(WAITING, file=sys.stderr, flush=True)
            announced = True
        time.sleep(0.2)


@contextmanager
def course_lock(course: Course, *, waits: bool = True) -> Iterator[None]:
    """Wait until no other run collects, grades or writes feedback here. The system frees the lock of a killed run."""
    (course.root / STATE).mkdir(exist_ok=True)
    lock = FileLock(course.root / STATE / "grading.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        if not waits:
            raise CourseError("Another `course` command is at work on this class. Try again when it ends.") from None
        print("Waiting for another run on this course to finish…", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
