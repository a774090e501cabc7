"""Marks as CSV, a row for each graded cell of each student who has a score."""

import csv
import io

from helpers.course.folder import Course
from helpers.course.gradebook.marks import read_marks
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.lms.text import inert

COLUMNS = ("assignment", "student_id", "grade_id", "score", "max_score", "mistake", "message")


def by_question(course: Course, outcomes: list[StudentOutcome]) -> tuple[bytes, int]:
    """The file and its number of rows. An answer that is still to be marked has an empty score."""
    scored = [outcome for outcome in outcomes if outcome.score is not None]
    marks = {assignment: read_marks(course, assignment) for assignment in {outcome.assignment for outcome in scored}}
    rows: list[list[object]] = []
    for outcome in scored:
        for grade_id, mark in marks[outcome.assignment][outcome.filed_under].points.items():
            found = (mark.finding.mistake, mark.finding.sentence) if mark.finding else ("", "")
            points = round(mark.points, 6) if mark.is_given else None
            rows.append([outcome.assignment, inert(outcome.student), grade_id, points, mark.out_of, *map(inert, found)])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows])
    return text.getvalue().encode(), len(rows)
