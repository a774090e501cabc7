"""Write a page for each student, and the zip to upload."""

from argparse import ArgumentParser, Namespace

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.reports.feedback import write_feedback


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="default: all that have submissions")
    parser.add_argument("--solutions", action="store_true", help="add worked solutions beside wrong answers")


def run(course: Course, args: Namespace) -> int:
    said = [write_feedback(course, name, solutions=args.solutions) for name in course.assignments(args.assignments)]
    if not any(said):
        raise CourseError("Nothing has been handed in, so there is no feedback. Run `course collect` first.")
    print(*(line for lines in said for line in lines), sep="\n")
    return 0
