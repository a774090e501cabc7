"""Grades as CSV: nbgrader's columns, then `status` and `notes`."""

import csv
import io

from nbgrader.api import Gradebook

from helpers.course.folder import Course
from helpers.course.gradebook.records import open_gradebook, transact
from helpers.course.gradebook.status import Outcome
from helpers.course.lms.text import inert
from helpers.course.submissions import handed_in

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "notes"),
)


def plain_export(course: Course, outcomes: list[Outcome]) -> bytes:
    with open_gradebook(course) as book:
        rows = transact(book, lambda: _rows(course, book, outcomes))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows])
    return text.getvalue().encode()


def _rows(course: Course, book: Gradebook, outcomes: list[Outcome]) -> list[list[object]]:
    due = {assignment.name: assignment.duedate for assignment in book.assignments}
    people = {student.id: (student.last_name, student.first_name, student.email) for student in book.students}
    rows: list[list[object]] = []
    for each in outcomes:
        time = handed_in.receipt(course.submitted / each.student / each.assignment).time
        who = [inert(text or "") for text in (each.student, *people.get(each.student, ("", "", "")))]
        penalty = None if each.score is None else each.late_penalty
        points = [None if value is None else round(float(value), 6) for value in (each.raw_score, penalty, each.score)]
        unmarked = [f"Still to be marked: {', '.join(each.unmarked)}."] if each.unmarked else []
        notes = inert(" ".join([*each.notes, *unmarked]))
        rows.append(
            [each.assignment, due.get(each.assignment), time, *who, *points, each.max_score, each.status, notes]
        )
    return rows
