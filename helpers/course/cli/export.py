"""Write the grades as CSV, or as a file for the LMS to import."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes, per_student
from helpers.course.gradebook.students import assignments_in_use
from helpers.course.lms.sheets.export_into import OutcomesByAssignment, SheetOptions, export_into
from helpers.course.lms.sheets.plain_export import by_question, unsettled, write_plain_export
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.text import count, print_list

NOT_TEXT = (".xlsx", ".ods", ".db", ".ipynb", ".py", ".zip")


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
    options = SheetOptions(bool(args.assignments), args.column, args.match, args.scale, args.unfinished, args.overwrite)
    fillings, files = export_into(course, sheet, results, args.output, options)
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
