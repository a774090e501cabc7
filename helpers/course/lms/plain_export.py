"""Grades as CSV: nbgrader's columns, then `status` and `notes`."""

import csv
import io

from helpers.course.folder import Course
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.gradebook.students import due_dates, read_students
from helpers.course.lms.text import inert
from helpers.course.submissions import handed_in

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "notes"),
)


def plain_export(course: Course, outcomes: list[StudentOutcome]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *_rows(course, outcomes)])
    return text.getvalue().encode()


def _rows(course: Course, outcomes: list[StudentOutcome]) -> list[list[object]]:
    due = due_dates(course)
    people = {id: (each.last_name, each.first_name, each.email) for id, each in read_students(course).items()}
    rows: list[list[object]] = []
    for each in outcomes:
        time = handed_in.receipt(course.submitted / each.filed_under / each.assignment).time
        who = [inert(text or "") for text in (each.student, *people.get(each.student, ("", "", "")))]
        penalty = None if each.score is None else each.late_penalty
        points = [None if value is None else round(float(value), 6) for value in (each.raw_score, penalty, each.score)]
        unmarked = [f"Still to be marked: {', '.join(each.unmarked)}."] if each.unmarked else []
        group = [f"Worked with {', '.join(id for id, _ in each.partners)}."] if each.partners else []
        notes = inert(" ".join([*each.notes, *unmarked, *group]))
        rows.append(
            [each.assignment, due.get(each.assignment), time, *who, *points, each.max_score, each.status, notes]
        )
    return rows
