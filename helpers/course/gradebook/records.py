"""What the grader remembers of a submission.

Records live in a table of their own inside the gradebook, so a score and its record are saved together or not at all.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook, InvalidEntry
from sqlalchemy import delete, insert, select
from sqlalchemy.exc import DatabaseError

from helpers.course.errors import CourseError
from helpers.course.folder import STATE, Course
from helpers.course.gradebook.findings import Finding
from helpers.course.gradebook.graded_work import Fit, Numbering
from helpers.course.gradebook.history import hold_gradebook
from helpers.course.gradebook.tables import RECORDS, add_own_tables

FORMAT = 2
PATIENCE_SECONDS = 600
Returned = TypeVar("Returned")


@dataclass
class GradingRecord:
    # Fingerprints: of the student's files, of the instructor's notebook, and of all else that decides a score.
    work: str = ""
    source: str = ""
    recipe: str = ""
    # The id of the gradebook's submitted notebook that holds the scores.
    entry: str = ""
    # Why the work is ungraded, if it is.
    cause: str = ""
    by_hand: bool = False
    # What the student typed into `student_id`, without case and spaces. It decides which numbers they saw.
    typed_id: str = ""
    numbering: Numbering | None = None
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)
    # By grade id: the answer's fingerprint; why a manual mark needs a second look; marks whose cell has gone.
    answers: dict[str, str] = field(default_factory=dict)
    recheck: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, dict[str, Any]] = field(default_factory=dict)
    # By grade id: the lower score that a regrade gave. The gradebook keeps the earlier one until a person decides.
    held: dict[str, float] = field(default_factory=dict)
    # By grade id. None for work that release 1.0 graded: see `findings_of_format_1`.
    findings: dict[str, Finding] | None = field(default_factory=dict)


def read_records(book: Gradebook, assignment: str, student: str | None = None) -> Iterator[tuple[str, GradingRecord]]:
    query = select(RECORDS.c.student, RECORDS.c.record).where(RECORDS.c.assignment == assignment)
    if student is not None:
        query = query.where(RECORDS.c.student == student)
    for who, text in book.db.execute(query).all():
        fields = json.loads(text)
        if (version := fields.pop("format")) > FORMAT:
            raise CourseError("The gradebook was written by a newer pca-course. Upgrade pca-course to read it.")
        if version == 1:  # Its recipe was worked out another way, so it says nothing about today's.
            fields |= {"recipe": "", "findings": None}
        if found := fields["findings"]:
            fields["findings"] = {grade_id: Finding.from_stored(each) for grade_id, each in found.items()}
        if stored := fields.get("numbering"):
            fields["numbering"] = Numbering(stored[0], [Fit(*fit) for fit in stored[1]])
        yield who, GradingRecord(**fields)


def read_record(book: Gradebook, assignment: str, student: str) -> GradingRecord:
    return dict(read_records(book, assignment, student)).get(student, GradingRecord())


def write_record(book: Gradebook, assignment: str, student: str, record: GradingRecord) -> None:
    book.db.execute(delete(RECORDS).where(RECORDS.c.assignment == assignment, RECORDS.c.student == student))
    text = json.dumps({"format": FORMAT, **asdict(record)})
    book.db.execute(insert(RECORDS), {"assignment": assignment, "student": student, "record": text})


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    with _patiently(course.gradebook) as book:
        _patiently(lambda: add_own_tables(book))
        yield book


def in_one_go(course: Course, work: Callable[[Gradebook], Returned], *, writes: bool = True) -> Returned:
    """Open the gradebook for one transaction."""

    def attempt() -> Returned:
        if writes:
            hold_gradebook(book)
        return work(book)

    with open_gradebook(course) as book:
        return transact(book, attempt)


def transact(book: Gradebook, work: Callable[[], Returned]) -> Returned:
    """Do all of `work` or none of it, starting again for as long as another program holds the gradebook."""

    def attempt() -> Returned:
        try:
            value = work()
            book.db.commit()
        except BaseException:
            book.db.rollback()
            raise
        return value

    return _patiently(attempt)


def _patiently(work: Callable[[], Returned]) -> Returned:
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
            print("Waiting for the gradebook, which another program has locked…", file=sys.stderr, flush=True)
            announced = True
        time.sleep(0.2)


@contextmanager
def sole_grader(course: Course, *, waits: bool = True) -> Iterator[None]:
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
