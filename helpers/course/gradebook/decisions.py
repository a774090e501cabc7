"""What only the instructor can decide: to accept a result, to give more time."""

from dataclasses import dataclass, replace
from datetime import timedelta

from nbgrader.api import Grade, SubmittedAssignment
from sqlalchemy import select, update

from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.gradebook.history import Change, add_changes, explained, login_name, now
from helpers.course.gradebook.records import GradingRecord, read_record, write_record
from helpers.course.gradebook.scores import Scores
from helpers.course.store.transactions import transact


@dataclass(frozen=True)
class Acceptance:
    """What accepting one result changed, so that it can be taken back."""

    student: str
    before: GradingRecord
    after: GradingRecord
    flagged: list[str]  # the gradebook's ids of the grades that waited for a look
    automatic: dict[str, float]  # by grade id, the held marks before they fell
    said: str  # the score that now counts, in words


def accept(scores: Scores, student: str, who: str = "", why: str = "") -> Acceptance:
    """Settle the reasons for review, and let held marks fall. New work, or a new reason, asks for review again."""
    register = scores.register(knowing=student)
    if (outcome := register.outcome(student)).score is None:
        raise CourseError(f"{student}'s {scores.assignment} is {outcome.status}, so there is no score to accept.")
    record = register.records[student]
    review_flags = register.review_flags(
        student, submitted.receipt(scores.course.submitted / student / scores.assignment)
    )
    is_marked = Grade.auto_score.is_not(None) | Grade.manual_score.is_not(None)
    resolve = (
        update(Grade.__table__).where(Grade.notebook_id == record.entry, is_marked).values(needs_manual_grade=False)
    )

    accepted, why = replace(record, accepted=review_flags, recheck={}, held={}), why or "Reviewed"

    said = f"accepted at {outcome.score_if_accepted:g} of {outcome.max_score:g}"
    if outcome.held:
        said += f", down from {outcome.score:g}, as the held marks fell"

    def save() -> Acceptance:
        with explained(scores.book, why, who):
            grades = scores.book.db.execute(select(Grade.__table__).filter_by(notebook_id=record.entry)).all()
            scores.book.db.execute(resolve)
            scores.set_automatic(record.entry, record.held)
        write_record(scores.book, scores.assignment, student, accepted)
        _note(scores, student, " ".join([f"The result was {said}.", *outcome.notes]), who, why)
        held = {name: each.auto_score for each in grades if (name := scores.graded[each.cell_id]) in record.held}
        flagged = [each.id for each in grades if each.needs_manual_grade]
        return Acceptance(student, record, accepted, flagged, held, said)

    return transact(scores.book, save)


def take_back(scores: Scores, acceptance: Acceptance, who: str) -> None:
    student, flag = acceptance.student, update(Grade.__table__).where(Grade.id.in_(acceptance.flagged))

    def save() -> None:
        with explained(scores.book, "Undone", who):
            if read_record(scores.book, scores.assignment, student) != acceptance.after:
                raise CourseError("This work has changed since it was accepted, so that cannot be undone.")
            scores.book.db.execute(flag.values(needs_manual_grade=True))
            scores.set_automatic(acceptance.before.entry, acceptance.automatic)
        write_record(scores.book, scores.assignment, student, acceptance.before)
        _note(scores, student, "The acceptance was taken back.", who, "Undone")

    transact(scores.book, save)


def _note(scores: Scores, student: str, text: str, who: str, why: str) -> None:
    change = Change(now(), scores.assignment, student, "", "note", None, text, None, who or login_name(), why)
    add_changes(scores.book, [change])


def accept_lowered(scores: Scores) -> int:
    """Let every held mark fall, and say how many did. Other reasons for review stay."""
    holding = {student: record for student, record in scores.register().records.items() if record.held}

    def save() -> None:
        for student, record in holding.items():
            with explained(scores.book, "Lowered by `course grade --accept-lowered`"):
                scores.set_automatic(record.entry, record.held)
            write_record(scores.book, scores.assignment, student, replace(record, held={}))

    transact(scores.book, save)
    return sum(len(record.held) for record in holding.values())


def extend(scores: Scores, student: str, hours: float) -> None:
    if scores.register(knowing=student).policy.due is None:
        raise CourseError(f"{scores.assignment} has no due date to extend; set one with `course due`.")

    def save() -> None:
        scores.entry(student)
        theirs = update(SubmittedAssignment.__table__).filter_by(assignment_id=scores.assignment_id, student_id=student)
        scores.book.db.execute(theirs.values(extension=timedelta(hours=hours) or None))

    transact(scores.book, save)
