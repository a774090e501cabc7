"""Fills an LMS's grade sheet with several assignments: which go in, into which columns, and into which files."""

from dataclasses import dataclass
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.exports import read_exports, save_exports
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.gradebook.submission_log import SubmissionLog, read_submission_log
from helpers.course.lms.sheets.columns import choices, find_column
from helpers.course.lms.sheets.fill import Filling, LeftOut
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.sheets.upload_sheet import upload_files
from helpers.course.lms.students.matching import read_matches
from helpers.course.lms.students.roster import known_students
from helpers.course.lms.text import print_list

OutcomesByAssignment = dict[str, list[StudentOutcome]]


@dataclass(frozen=True)
class SheetOptions:
    """The flags of `course export --into`."""

    is_named: bool  # whether the instructor named the assignments
    column: list[str]
    match: list[str]
    scale: bool | None
    unfinished: bool
    overwrite: bool


def export_into(
    course: Course, sheet: Sheet, results: OutcomesByAssignment, output: Path, options: SheetOptions
) -> tuple[list[Filling], list[Path]]:
    """Write the files to upload, and record what was exported. Returns each assignment's filling, and the files."""
    if sheet.lms == "moodle" and not sheet.columns_of("modified"):
        raise CourseError(
            f"{sheet.path} lacks the column “Last modified (grade)”, which Moodle's import needs. "
            "Download the grading worksheet again."
        )
    fillings = _fill(course, sheet, results, options)
    files = upload_files(sheet, fillings, output)
    for path in files:
        if path.exists() and path.samefile(sheet.path):
            raise CourseError(f"{path} is the sheet itself, which is never overwritten. Give -o another name.")
    for path, content in files.items():
        write_whole(path.resolve(), content)
    for filling in fillings:
        save_exports(course, filling.assignment, "sheet", filling.exports)
    return fillings, list(files)


def _fill(course: Course, sheet: Sheet, results: OutcomesByAssignment, options: SheetOptions) -> list[Filling]:
    submission_log, matches = read_submission_log(course), read_matches(options.match)
    handed_in = [name for name, each in results.items() if {one.status for one in each} - {"missing", "withdrawn"}]
    if not handed_in:
        raise CourseError(f"Nothing has been collected for {', '.join(results)}, so there is nothing to fill in.")
    if sheet.lms == "moodle":
        handed_in = [_worksheets_assignment(sheet, handed_in, submission_log, options.is_named)]
    elif options.is_named:
        print_list("Nothing has been collected for:", [name for name in results if name not in handed_in])
    columns = _columns(sheet, handed_in, _typed_columns(course, options.column, handed_in), options.is_named)
    fillings = []
    for assignment, column in columns.items():
        exports = read_exports(course, assignment, "sheet")
        fillings.append(
            Filling(sheet, column, assignment, exports, options.scale, options.unfinished, options.overwrite)
        )
        fillings[-1].fill(results[assignment], known_students(course, submission_log, assignment), matches)
    if not any(filling.matched for filling in fillings):
        rowless = "".join(f"\n  {line}" for line in fillings[0].left_out[LeftOut.ROWLESS])
        raise CourseError(
            f"No row of {sheet.path} is a student who handed in {', '.join(columns)}. Is it the right sheet, and does "
            f"it have the students' names? --id-column HEADER or --match ID=STUDENT says who is who.{rowless}"
        )
    return fillings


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
    columns = {}
    for each in typed:
        name, equals, header = each.partition("=")
        if not equals and len(assignments) > 1:
            raise CourseError(f"Say which assignment goes into {each!r}: --column 'ASSIGNMENT={each}'.")
        columns[course.assignments([name], exams=True)[0] if equals else assignments[0]] = header if equals else each
    return columns


def _columns(sheet: Sheet, assignments: list[str], typed: dict[str, str], named: bool) -> dict[str, int]:
    found = {each: find_column(sheet, each, typed.get(each), alone=len(assignments) == 1) for each in assignments}
    columns = {assignment: column for assignment, column in found.items() if column is not None}
    lacking = [assignment for assignment in assignments if assignment not in columns]
    if lacking and (named or not columns):
        raise CourseError(f"No column of {sheet.path} names {lacking[0]}. {choices(sheet, lacking[0])}")
    for column in columns.values():
        if len(rivals := [assignment for assignment in columns if columns[assignment] == column]) > 1:
            raise CourseError(
                f"{' and '.join(rivals)} would both go into {sheet.headers[column]!r}. {choices(sheet, rivals[-1])}"
            )
    print_list("Warning: left out, as no column names them (--column ASSIGNMENT=HEADER gives one):", lacking)
    return columns
