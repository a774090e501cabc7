"""What only the instructor can decide: to accept a result, to mark by hand, to give more time."""

from dataclasses import replace
from datetime import timedelta

from nbgrader.api import Assignment, Grade, SubmittedAssignment
from sqlalchemy import select, update

from helpers.course.errors import CourseError
from helpers.course.gradebook.records import read_record, transact, write_record
from helpers.course.gradebook.scores import Scores
from helpers.course.gradebook.status import Register
from helpers.course.submissions import handed_in

BY_HAND = "This work is marked by hand from the files that were handed in."


def accept(scores: Scores, student: str) -> None:
    """The score stands. A new submission, or a new reason, asks for review again."""
    register = _register_with(scores, student)
    if (outcome := register.outcome(student)).score is None:
        raise CourseError(f"{student}'s {scores.assignment} is {outcome.status}, so there is no score to accept.")
    record = register.records[student]
    doubts = register.doubts(student, handed_in.receipt(scores.course.submitted / student / scores.assignment))
    is_marked = Grade.auto_score.is_not(None) | Grade.manual_score.is_not(None)
    resolve = (
        update(Grade.__table__).where(Grade.notebook_id == record.entry, is_marked).values(needs_manual_grade=False)
    )

    def save() -> None:
        scores.book.db.execute(resolve)
        write_record(scores.book, scores.assignment, student, replace(record, accepted=doubts, recheck={}))

    transact(scores.book, save)


def open_for_marking(scores: Scores, student: str) -> None:
    """Put a blank notebook in Formgrader, where each question's points can be typed in."""
    from helpers.course.grading.write_up import write_up
    from helpers.course.submissions.notebooks import Cell
    from helpers.course.submissions.rebuild import Rebuilt, Step

    register = _register_with(scores, student)
    status, record = register.outcome(student).status, register.records.get(student)
    if status == "missing" or not (status == "ungraded" or (record and record.by_hand)):
        raise CourseError(f"--by-hand is for ungraded work, and {student}'s {scores.assignment} is {status}.")
    steps = [Step(slot, Cell(slot.cell["cell_type"], slot.released), False) for slot in scores.problem_set.slots]
    result = write_up(scores.problem_set, Rebuilt(steps, doubts=[BY_HAND]), {}, {})
    files = handed_in.files_in(scores.course.submitted / student / scores.assignment)
    work = handed_in.fingerprint(files)
    unmarked = replace(result, scores=dict.fromkeys(result.scores), blank=frozenset())
    scores.enter(student, work, replace(unmarked, answers=dict.fromkeys(result.answers, work)), by_hand=True)


def stays_by_hand(scores: Scores, student: str) -> bool:
    """Work that is marked by hand is not run again until the student's files change."""
    record = transact(scores.book, lambda: read_record(scores.book, scores.assignment, student))
    folder = scores.course.submitted / student / scores.assignment
    return record.by_hand and record.work == handed_in.fingerprint(handed_in.files_in(folder))


def extend(scores: Scores, student: str, hours: float) -> None:
    _register_with(scores, student)
    db = scores.book.db

    def save() -> None:
        if db.scalar(select(Assignment.duedate).where(Assignment.id == scores.assignment_id)) is None:
            raise CourseError(f"{scores.assignment} has no due date to extend; docs/grading.md says how to set one.")
        scores.entry(student)
        theirs = update(SubmittedAssignment.__table__).filter_by(assignment_id=scores.assignment_id, student_id=student)
        db.execute(theirs.values(extension=timedelta(hours=hours) or None))

    transact(scores.book, save)


def _register_with(scores: Scores, student: str) -> Register:
    register = scores.register()
    if student not in register.names and student not in handed_in.submitters(scores.course, scores.assignment):
        raise CourseError(f"There is no student with the id {student!r}. Use the id that `course grade` shows.")
    return register
