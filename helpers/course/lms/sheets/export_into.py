"""Writes the files that an LMS imports: the columns that identify a student, our columns, and the rows that change."""

import re
from dataclasses import dataclass
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.exports import read_exports, save_exports
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.gradebook.submission_log import SubmissionLog, read_submission_log
from helpers.course.lms.sheets.columns import decimal_mark, find_columns
from helpers.course.lms.sheets.fill import GradeColumn, LeftOut, SheetOptions
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.sheets.table import TableLine, as_csv
from helpers.course.lms.students.roster import known_students
from helpers.course.lms.text import inert, squashed
from helpers.course.lms.times import read_time

# Canvas refuses a header whose first columns do not end in Section.
CANVAS_IDENTITY = re.compile("student|lastname|firstname|id|sisuserid|sisloginid|integrationid|rootaccount|section")
ENGLISH_TIME = re.compile(r"[A-Z][a-z]+day, \d\d? [A-Z][a-z]+ \d{4}, \d\d?:\d\d [AP]M")


@dataclass
class Upload:
    """What `export_into` wrote, and the assignments that it left out."""

    columns: list[GradeColumn]
    files: list[Path]
    not_collected: list[str]
    without_column: list[str]


def export_into(
    course: Course, sheet: Sheet, results: dict[str, list[StudentOutcome]], output: Path, options: SheetOptions
) -> Upload:
    """Write the files to upload for these assignments' results, and record what was exported."""
    if sheet.lms == "moodle" and not sheet.columns_of("modified"):
        raise CourseError(
            f"{sheet.path} lacks the column “Last modified (grade)”, which Moodle's import needs. "
            "Download the grading worksheet again."
        )
    submission_log = read_submission_log(course)
    not_collected = [name for name in results if {each.status for each in results[name]} <= {"missing", "withdrawn"}]
    if not (names := [name for name in results if name not in not_collected]):
        raise CourseError(f"Nothing has been collected for {', '.join(results)}, so there is nothing to fill in.")
    if sheet.lms == "moodle":
        names = [_worksheets_assignment(sheet, names, submission_log, options.is_named)]
    indices = find_columns(sheet, names, _typed_columns(course, options.columns, names), options.is_named)
    columns = []
    for name, index in indices.items():
        columns.append(GradeColumn(sheet, index, name, read_exports(course, name, "sheet"), options))
        columns[-1].fill(results[name], known_students(course, submission_log, name))
    if not any(column.matched for column in columns):
        rowless = "".join(f"\n  {line}" for line in columns[0].left_out[LeftOut.ROWLESS])
        raise CourseError(
            f"No row of {sheet.path} is a student who handed in {', '.join(indices)}. Is it the right sheet, and does "
            f"it have the students' names? --id-column HEADER or --match ID=STUDENT says who is who.{rowless}"
        )
    files = _files(sheet, columns, output)
    for path in files:
        if path.exists() and path.samefile(sheet.path):
            raise CourseError(f"{path} is the sheet itself, which is never overwritten. Give -o another name.")
    for path, content in files.items():
        write_whole(path.resolve(), content)
    for column in columns:
        save_exports(course, column.assignment, "sheet", column.exports)
    return Upload(columns, list(files), not_collected, [name for name in names if name not in indices])


def _worksheets_assignment(sheet: Sheet, assignments: list[str], submission_log: SubmissionLog, named: bool) -> str:
    """Return the one assignment that a Moodle worksheet is for, which its participant numbers show."""
    owners = sheet.assignments_in(submission_log)
    if len(assignments) == 1 and (not owners or assignments[0] in owners):
        return assignments[0]
    if len(owners) == 1 and owners[0] in assignments and not named:
        return owners[0]
    which = f"{owners[0]}'s" if len(owners) == 1 else "for one assignment"
    raise CourseError(
        f"{sheet.path} is a Moodle worksheet, and {which}. Name that assignment alone: "
        f"course export {owners[0] if len(owners) == 1 else 'ASSIGNMENT'} -o FILE --into SHEET."
    )


def _typed_columns(course: Course, typed: list[str], assignments: list[str]) -> dict[str, str]:
    """Parse the `--column [ASSIGNMENT=]HEADER` flags into each assignment's header."""
    columns = {}
    for each in typed:
        name, equals, header = each.partition("=")
        if not equals and len(assignments) > 1:
            raise CourseError(f"Say which assignment goes into {each!r}: --column 'ASSIGNMENT={each}'.")
        columns[course.assignments([name], exams=True)[0] if equals else assignments[0]] = header if equals else each
    return columns


def _files(sheet: Sheet, columns: list[GradeColumn], path: Path) -> dict[Path, bytes]:
    """Return the files to upload. The first is `path`, which has only a header if nothing changes.

    A cell cannot tell an LMS to leave a grade alone: Canvas clears it if the cell is empty. So assignments share a
    file only if the same rows change in each.
    """
    batches: dict[frozenset[int], list[GradeColumn]] = {}
    for column in [each for each in columns if each.grades] or columns:
        batches.setdefault(frozenset(column.grades if sheet.lms else ()), []).append(column)
    return {
        path.with_stem(f"{path.stem}-{batch[0].assignment}") if n else path: _content(sheet, batch)
        for n, batch in enumerate(batches.values())
    }


def _content(sheet: Sheet, columns: list[GradeColumn]) -> bytes:
    # Canvas and Moodle read UTF-8 with commas and decimal points in every language, however the sheet was saved.
    is_standard = sheet.lms in ("canvas", "moodle")
    kept = sorted(_identity_columns(sheet) | {column.index for column in columns})
    rows = {
        line.number: {index: _copied(sheet, line, index) for index in kept}
        for line in sheet.body
        if any(line.number in column.grades for column in columns)
    }
    for column in columns:
        mark = "." if is_standard else decimal_mark(sheet, column.index)
        for number, grade in column.grades.items():
            written = grade if isinstance(grade, str) else f"{grade:.4f}".rstrip("0").rstrip(".")
            rows[number][column.index] = written.replace(".", mark)
    lines = [[sheet.table.header[index] for index in kept], *(row.values() for row in rows.values())]
    return as_csv(lines, like=None if is_standard else sheet.table, quote_all=sheet.lms == "blackboard")


def _identity_columns(sheet: Sheet) -> set[int]:
    """Return the columns that the import needs in order to find a row, and the names where it allows them."""
    headers = dict(enumerate(map(squashed, sheet.headers)))
    ids = sheet.columns_of("participant", "id", "username")
    if sheet.lms == "canvas":
        name = {0} if 1 in ids else set()  # It stands before the ID, under a header in any language.
        return name | {n for n, header in headers.items() if CANVAS_IDENTITY.fullmatch(header)}
    if sheet.lms == "brightspace" and ids:
        return ids | {n for n, header in headers.items() if header == "endoflineindicator"}
    return ids | sheet.columns_of("name", "first", "last", "email", "modified")


def _copied(sheet: Sheet, line: TableLine, column: int) -> str:
    """Return a cell of the sheet as the upload repeats it."""
    text = line[column]
    if column in sheet.columns_of("modified"):
        # Moodle spares a grade that is newer than this time, which it can read only in English or as ISO 8601.
        time = None if ENGLISH_TIME.fullmatch(text) else read_time(text)
        return f"{time:%Y-%m-%d %H:%M}" if time else text
    return inert(text) if column in sheet.columns_of("name", "first", "last") else text
