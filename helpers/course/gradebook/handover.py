"""Let the marks follow a piece of work that is filed under another student from now on."""

from collections import Counter

from nbgrader.api import Assignment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select, update

from helpers.course.folder import Course
from helpers.course.gradebook.records import GradingRecord, read_records, write_record
from helpers.course.store.transactions import in_transaction


def marks_by_hand(course: Course, assignment: str) -> Counter[str]:
    """How many marks each student's work has been given by hand."""
    query = (
        select(SubmittedAssignment.student_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Grade, Grade.notebook_id == SubmittedNotebook.id)
        .where(Assignment.name == assignment, Grade.manual_score.is_not(None))
    )
    return in_transaction(course, lambda book: Counter(book.db.scalars(query)), writes=False)


def hand_over(book: Gradebook, assignment: str, moves: dict[str, str]) -> None:
    """Give each student's marks to another. Any that this one had go to a student who is left with none."""
    query = select(SubmittedAssignment.student_id, SubmittedAssignment.id).join(Assignment)
    rows = {row.student_id: row.id for row in book.db.execute(query.where(Assignment.name == assignment))}
    moves = {old: new for old, new in moves.items() if old in rows}
    moves |= dict(zip(sorted({*moves.values()} - {*moves}), sorted({*moves} - {*moves.values()}), strict=True))
    records = dict(read_records(book, assignment))
    # A student has one row for an assignment at most, so two who change places must both let go first.
    for owners in (dict.fromkeys(moves), moves):
        for old in moves.keys() & rows.keys():
            book.db.execute(update(SubmittedAssignment).filter_by(id=rows[old]).values(student_id=owners[old]))
    for old, new in moves.items():
        write_record(book, assignment, new, records.get(old, GradingRecord()))
