"""Write the grades as CSV, or as a file for the LMS to import."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.exports import read_exports, save_exports
from helpers.course.gradebook.status import StudentOutcome, outcomes, per_student
from helpers.course.gradebook.students import assignments_in_use
from helpers.course.gradebook.submission_log import SubmissionLog, read_submission_log
from helpers.course.lms.sheets.by_question import by_question
from helpers.course.lms.sheets.columns import choices, find_column
from helpers.course.lms.sheets.fill import Filling, LeftOut
from helpers.course.lms.sheets.plain_export import unsettled, write_plain_export
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.sheets.upload_sheet import upload_files
from helpers.course.lms.students.matching import read_matches
from helpers.course.lms.students.roster import known_students
from helpers.course.lms.text import count, print_list

NOT_TEXT = (".xlsx", ".ods", ".db", ".ipynb", ".py", ".zip")
NO_WORK = ("missing", "excused", "withdrawn")
OutcomesByAssignment = dict[str, list[StudentOutcome]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", metavar="ASSIGNMENT", nargs="*", help="default: all that were released")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True, help="the file to write")
    parser.add_argument("--into", metavar="SHEET", type=Path, help="the grade sheet, just downloaded from the LMS")
    parser.add_argument("--by-question", action="store_true", help="a row for each graded cell, with its mistake")
    sheet = parser.add_argument_group("with --into")
    sheet.add_argument(
        "--column", action="append", default=[], metavar="[ASSIGNMENT=]HEADER", help="the column that takes the points"
    )
    sheet.add_argument(
        "--match", action="append", default=[], metavar="ID=STUDENT", help="say which student has the row with this id"
    )
    sheet.add_argument("--id-column", default="", metavar="HEADER", help="the column of ids, if it is not recognised")
    sheet.add_argument("--scale", action=BooleanOptionalAction, help="whether to convert scores to the sheet's maximum")
    sheet.add_argument("--unfinished", action="store_true", help="include scores that still need marking or review")
    sheet.add_argument("--overwrite", action="store_true", help="replace grades that were not exported from here")


def run(course: Course, args: Namespace) -> int:
    _check_flags(args)
    sheet = Sheet(args.into, args.id_column) if args.into else None
    names = course.assignments(args.assignments, exams=True) if args.assignments else assignments_in_use(course)
    if not names:
        raise CourseError("Nothing has been released or collected yet, so there is nothing to export.")
    results = {name: per_student(outcomes(course, name)) for name in names}
    if sheet:
        return _export_into(course, sheet, results, args)
    exported = [outcome for each in results.values() for outcome in each]
    if args.by_question:
        content, rows = by_question(course, exported)
        write_whole(args.output.resolve(), content)
    else:
        write_plain_export(course, exported, args.output)
        rows = len(exported)
    for heading, lines in unsettled(exported).items():
        print_list(heading, lines)
    print(f"Wrote {count(rows, 'row')} to {args.output}.")
    return 0


def _export_into(course: Course, sheet: Sheet, results: OutcomesByAssignment, args: Namespace) -> int:
    if sheet.lms == "moodle" and not sheet.columns_of("modified"):
        raise CourseError(
            f"{sheet.path} lacks the column “Last modified (grade)”, which Moodle's import needs. "
            "Download the grading worksheet again."
        )
    fillings = _fill(course, sheet, results, args)
    files = upload_files(sheet, fillings, args.output)
    for path in files:
        if path.exists() and path.samefile(sheet.path):
            raise CourseError(f"{path} is the sheet itself, which is never overwritten. Give -o another name.")
    for path, content in files.items():
        write_whole(path.resolve(), content)
    for filling in fillings:
        save_exports(course, filling.assignment, "sheet", filling.exports)
    for filling in fillings:
        filling.report()
        print()
    if not any(filling.grades for filling in fillings):
        print(f"There is nothing to upload, so {args.output} has only a header.")
    elif len(files) > 1:
        print_list("Different rows change in these assignments, so upload each of these files:", [*map(str, files)])
    else:
        print(f"Wrote {args.output}.")
    if sheet.lms == "moodle":
        print("Upload grades before the feedback zip: Moodle skips a row that has changed since the download.")
    return int(any(filling.left_out for filling in fillings))


def _check_flags(args: Namespace) -> None:
    output = args.output
    for flag in ("column", "match", "id_column", "scale", "unfinished", "overwrite"):
        if not args.into and getattr(args, flag):
            raise CourseError(f"--{flag.replace('_', '-')} goes with --into SHEET.")
    if args.into and args.by_question:
        raise CourseError("--by-question writes a file of its own, so it does not go with --into.")
    if output.suffix.lower() in NOT_TEXT or (output.exists() and not output.is_file()):
        raise CourseError(f"{output} cannot take the grades, which are written as text. Name a file like grades.csv.")


def _fill(course: Course, sheet: Sheet, results: OutcomesByAssignment, args: Namespace) -> list[Filling]:
    submission_log, matches = read_submission_log(course), read_matches(args.match)
    handed_in = [name for name, each in results.items() if any(one.status not in NO_WORK for one in each)]
    if not handed_in:
        raise CourseError(f"Nothing has been collected for {', '.join(results)}, so there is nothing to fill in.")
    if sheet.lms == "moodle":
        handed_in = [_worksheets_assignment(sheet, handed_in, submission_log, bool(args.assignments))]
    elif args.assignments:
        print_list("Nothing has been collected for:", [name for name in results if name not in handed_in])
    columns = _columns(sheet, handed_in, _typed_columns(course, args.column, handed_in), bool(args.assignments))
    fillings = []
    for assignment, column in columns.items():
        exports = read_exports(course, assignment, "sheet")
        fillings.append(Filling(sheet, column, assignment, exports, args.scale, args.unfinished, args.overwrite))
        fillings[-1].fill(results[assignment], known_students(course, submission_log, assignment), matches)
    if not any(filling.matched for filling in fillings):
        rowless = "".join(f"\n  {line}" for line in fillings[0].left_out[LeftOut.ROWLESS])
        raise CourseError(
            f"No row of {sheet.path} is a student who handed in {', '.join(columns)}. Is it the right sheet, and does "
            f"it have the students' names? --id-column HEADER or --match ID=STUDENT says who is who.{rowless}"
        )
    return fillings


def _worksheets_assignment(sheet: Sheet, assignments: list[str], submission_log: SubmissionLog, named: bool) -> str:
    """A Moodle worksheet is for one assignment, and its participant numbers say which."""

    def shares_numbers(assignment: str) -> bool:
        numbers = {each for row in sheet.people(assignment) for each in row.of_kind("moodle")}
        return any(numbers.intersection(record.keys) for record in submission_log[assignment].values())

    owners = [assignment for assignment in submission_log if shares_numbers(assignment)]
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
