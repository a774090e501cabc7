"""Writes grades as plain CSV: a row for each student with nbgrader's columns, or a row for each graded cell."""

from collections import defaultdict
from itertools import groupby
from pathlib import Path

from helpers.course.assignment.outline import numbers_of_cells
from helpers.course.assignment.source import read_source
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.exports import Export, save_exports
from helpers.course.gradebook.lateness import read_due_dates
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.gradebook.students import read_students
from helpers.course.lms.sheets.table import as_csv
from helpers.course.lms.text import inert

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "notes"),
)
HEADINGS = {"needs-review": "Scored, but in need of review:", "ungraded": "Ungraded, so empty:"}
QUESTION_COLUMNS = ("assignment", "student_id", "grade_id", "score", "max_score", "mistake", "message", "question")


def write_plain_export(course: Course, outcomes: list[StudentOutcome], path: Path) -> None:
    """Write a row for each outcome to `path`, and remember the scores as exported."""
    write_whole(path.resolve(), as_csv([COLUMNS, *_rows(course, outcomes)]))
    for assignment, results in groupby(outcomes, lambda each: each.assignment):
        exports = {each.student: Export(each.score) for each in results if each.score is not None}
        save_exports(course, assignment, "csv", exports)


def unsettled(outcomes: list[StudentOutcome]) -> dict[str, list[str]]:
    """Return the work without a final score as lines to print, under their headings."""
    found = defaultdict(list)
    for each in outcomes:
        who = f"{each.assignment}, {each.student}"
        if each.unmarked:
            found["These have only their points so far, with answers still to be marked:"].append(
                f"{who}: {', '.join(each.unmarked)}"
            )
        if each.status in HEADINGS:
            found[HEADINGS[each.status]].append(f"{who}: {' '.join(each.notes[:1])}")
    return found


def _rows(course: Course, outcomes: list[StudentOutcome]) -> list[list[object]]:
    due = {name: read_due_dates(course, name).due for name in {each.assignment for each in outcomes}}
    people = {id: (each.last_name, each.first_name, each.email) for id, each in read_students(course).items()}
    rows: list[list[object]] = []
    for each in outcomes:
        who = [inert(text or "") for text in (each.student, *people.get(each.student, ("", "", "")))]
        penalty = None if each.score is None else each.late_penalty
        points = [None if value is None else round(float(value), 6) for value in (each.raw_score, penalty, each.score)]
        unmarked = [f"Still to be marked: {', '.join(each.unmarked)}."] if each.unmarked else []
        group = [f"Worked with {', '.join(id for id, _ in each.partners)}."] if each.partners else []
        notes = inert(" ".join([*each.notes, *unmarked, *group]))
        rows.append(
            [each.assignment, due.get(each.assignment), each.time, *who, *points, each.max_score, each.status, notes]
        )
    return rows


def write_by_question(course: Course, outcomes: list[StudentOutcome], path: Path) -> int:
    """Write a row for each graded cell to `path`, and return their number. An unmarked one has no score."""
    assignments = {outcome.assignment for outcome in outcomes}
    numbers = {assignment: numbers_of_cells(read_source(course, assignment).cells) for assignment in assignments}
    rows: list[list[object]] = []
    for outcome in outcomes:
        for grade_id, mark in outcome.marks.points.items():
            found = (mark.finding.mistake, mark.finding.sentence) if mark.finding else ("", "")
            points = round(mark.points, 6) if mark.is_given else None
            texts = map(inert, [*found, numbers[outcome.assignment].get(grade_id, "")])
            rows.append([outcome.assignment, inert(outcome.student), grade_id, points, mark.out_of, *texts])
    write_whole(path.resolve(), as_csv([QUESTION_COLUMNS, *rows]))
    return len(rows)
