"""What only the instructor can decide: to accept a result, to mark by hand, to give more time."""

from dataclasses import replace
from datetime import timedelta

from nbgrader.api import Assignment, Grade, SubmittedAssignment
from sqlalchemy import select, update

from helpers.course.errors import CourseError
from helpers.course.grading import handed_in
from helpers.course.grading.ledger import Ledger
from helpers.course.grading.records import read_record, transact, write_record
from helpers.course.grading.standing import Register

BY_HAND = "This work is marked by hand from the files that were handed in."


def accept(ledger: Ledger, student: str) -> None:
    """The score stands. A new submission, or a new reason, asks for review again."""
    register = _register_with(ledger, student)
    if (standing := register.standing(student)).score is None:
        raise CourseError(f"{student}'s {ledger.assignment} is {standing.status}, so there is no score to accept.")
    record = register.records[student]
    doubts = register.doubts(student, handed_in.receipt(ledger.course.submitted / student / ledger.assignment))
    is_marked = Grade.auto_score.is_not(None) | Grade.manual_score.is_not(None)
    resolve = (
        update(Grade.__table__).where(Grade.notebook_id == record.entry, is_marked).values(needs_manual_grade=False)
    )

    def save() -> None:
        ledger.book.db.execute(resolve)
        write_record(ledger.book, ledger.assignment, student, replace(record, accepted=doubts, recheck={}))

    transact(ledger.book, save)


def open_for_marking(ledger: Ledger, student: str) -> None:
    """Put a blank notebook in Formgrader, where each question's points can be typed in."""
    from helpers.course.grading.reading import Cell
    from helpers.course.grading.rebuild import Rebuilt, Step
    from helpers.course.grading.write_up import write_up

    register = _register_with(ledger, student)
    status, record = register.standing(student).status, register.records.get(student)
    if status == "missing" or not (status == "ungraded" or (record and record.by_hand)):
        raise CourseError(f"--by-hand is for ungraded work, and {student}'s {ledger.assignment} is {status}.")
    steps = [Step(slot, Cell(slot.cell["cell_type"], slot.released), False) for slot in ledger.blueprint.slots]
    result = write_up(ledger.blueprint, Rebuilt(steps, doubts=[BY_HAND]), {}, {})
    files = handed_in.files_in(ledger.course.submitted / student / ledger.assignment)
    work = handed_in.fingerprint(files)
    unmarked = replace(result, scores=dict.fromkeys(result.scores), blank=frozenset())
    ledger.enter(student, work, replace(unmarked, answers=dict.fromkeys(result.answers, work)), by_hand=True)


def stays_by_hand(ledger: Ledger, student: str) -> bool:
    """Work that is marked by hand is not run again until the student's files change."""
    record = transact(ledger.book, lambda: read_record(ledger.book, ledger.assignment, student))
    folder = ledger.course.submitted / student / ledger.assignment
    return record.by_hand and record.work == handed_in.fingerprint(handed_in.files_in(folder))


def extend(ledger: Ledger, student: str, hours: float) -> None:
    _register_with(ledger, student)
    db = ledger.book.db

    def save() -> None:
        if db.scalar(select(Assignment.duedate).where(Assignment.id == ledger.assignment_id)) is None:
            raise CourseError(f"{ledger.assignment} has no due date to extend; docs/grading.md says how to set one.")
        ledger.entry(student)
        theirs = update(SubmittedAssignment.__table__).filter_by(assignment_id=ledger.assignment_id, student_id=student)
        db.execute(theirs.values(extension=timedelta(hours=hours) or None))

    transact(ledger.book, save)


def _register_with(ledger: Ledger, student: str) -> Register:
    register = ledger.register()
    if student not in register.names and student not in handed_in.submitters(ledger.course, ledger.assignment):
        raise CourseError(f"There is no student with the id {student!r}. Use the id that `course grade` shows.")
    return register
