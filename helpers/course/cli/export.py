"""Write the grades as CSV, or as a file for the LMS to import."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes, per_student
from helpers.course.gradebook.students import assignments_in_use
from helpers.course.lms.sheets.export_into import Upload, export_into
from helpers.course.lms.sheets.fill import GradeColumn, SheetOptions
from helpers.course.lms.sheets.plain_export import unsettled, write_by_question, write_plain_export
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.students.matching import read_matches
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
        is_named, matches = bool(args.assignments), read_matches(args.match)
        options = SheetOptions(is_named, args.column, matches, args.scale, args.unfinished, args.overwrite)
        upload = export_into(course, sheet, results, args.output, options)
        _report(upload, sheet, is_named)
        return int(any(column.left_out for column in upload.columns))
    exported = [outcome for each in results.values() for outcome in each]
    if args.by_question:
        rows = write_by_question(course, exported, args.output)
    else:
        write_plain_export(course, exported, args.output)
        rows = len(exported)
    for heading, lines in unsettled(exported).items():
        print_list(heading, lines)
    print(f"Wrote {count(rows, 'row')} to {args.output}.")
    return 0


def _report(upload: Upload, sheet: Sheet, is_named: bool) -> None:
    if is_named:
        print_list("Nothing has been collected for:", upload.not_collected)
    print_list(
        "Warning: left out, as no column names them (--column ASSIGNMENT=HEADER gives one):", upload.without_column
    )
    for column in upload.columns:
        _report_assignment(column)
    if not any(column.grades for column in upload.columns):
        print(f"There is nothing to upload, so {upload.files[0]} has only a header.")
    elif len(upload.files) > 1:
        files = list(map(str, upload.files))
        print_list("Different rows change in these assignments, so upload each of these files:", files)
    else:
        print(f"Wrote {upload.files[0]}.")
    if sheet.lms == "moodle":
        print("Upload grades before the feedback zip: Moodle skips a row that has changed since the download.")


def _report_assignment(column: GradeColumn) -> None:
    header = column.sheet.headers[column.index]
    already = f"; the sheet already has {column.unchanged}" if column.unchanged else ""
    print(f"{column.assignment}: {count(len(column.grades), 'grade')} to upload in the column “{header}”{already}.")
    if column.repeated:
        print(
            f"{column.repeated} of them went into an earlier file too. If you uploaded that file, "
            "this sheet is out of date: download it again and export again."
        )
    for remark in column.remarks:
        print(f"Warning: {remark}")
    print_list("Grades that change:", column.changed)
    print_list("Excused in the LMS, and left so:", column.excused)
    print_list("Nothing handed in, so no grade. If that is to be a 0, enter it in the LMS:", column.missing)
    print_list("Do this in the LMS itself, as the upload cannot:", column.steps_in_lms)
    for reason, lines in column.left_out.items():
        print_list(f"LEFT OUT, because {reason.value}:", lines)
    print()


def _check_flags(args: Namespace) -> None:
    output = args.output
    for flag in ("column", "match", "id_column", "scale", "unfinished", "overwrite"):
        if not args.into and getattr(args, flag):
            raise CourseError(f"--{flag.replace('_', '-')} goes with --into SHEET.")
    if args.into and args.by_question:
        raise CourseError("--by-question writes a file of its own, so it does not go with --into.")
    if output.suffix.lower() in NOT_TEXT or (output.exists() and not output.is_file()):
        raise CourseError(f"{output} cannot take the grades, which are written as text. Name a file like grades.csv.")
