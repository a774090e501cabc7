"""What only the instructor can decide: to accept a result, to give more time."""

from dataclasses import replace
from datetime import timedelta

from nbgrader.api import Grade, SubmittedAssignment
from sqlalchemy import update

from helpers.course.errors import CourseError
from helpers.course.gradebook.records import transact, write_record
from helpers.course.gradebook.scores import Scores
from helpers.course.submissions import handed_in


def accept(scores: Scores, student: str) -> None:
    """The grader's result stands. A new submission, or a new reason, asks for review again."""
    register = scores.register(knowing=student)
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
        scores.set_automatic(record.entry, record.held)
        write_record(scores.book, scores.assignment, student, replace(record, accepted=doubts, recheck={}, held={}))

    transact(scores.book, save)


def accept_lowered(scores: Scores) -> int:
    """Let every held mark fall, and say how many did. Other reasons for review stay."""
    holding = {student: record for student, record in scores.register().records.items() if record.held}

    def save() -> None:
        for student, record in holding.items():
            scores.set_automatic(record.entry, record.held)
            write_record(scores.book, scores.assignment, student, replace(record, held={}))

    transact(scores.book, save)
    return sum(len(record.held) for record in holding.values())


def extend(scores: Scores, student: str, hours: float) -> None:
    if scores.register(knowing=student).policy.due is None:
        raise CourseError(f"{scores.assignment} has no due date to extend; docs/grading.md says how to set one.")

    def save() -> None:
        scores.entry(student)
        theirs = update(SubmittedAssignment.__table__).filter_by(assignment_id=scores.assignment_id, student_id=student)
        scores.book.db.execute(theirs.values(extension=timedelta(hours=hours) or None))

    transact(scores.book, save)
