"""Write worked solutions, to publish after the deadline."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from helpers.checks.check_data import plain_id
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.lateness import in_words, read_due_dates
from helpers.course.worked_solutions import write_solutions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("--student", metavar="ID", help="with the numbers of this student, or of this typed id")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=".ipynb or .html; default: in solutions/")


def run(course: Course, args: Namespace) -> int:
    (assignment,) = course.assignments([args.assignment], exams=True)
    if args.student is not None and not plain_id(args.student):
        raise CourseError("--student needs an id.")
    path, numbers = write_solutions(course, assignment, args.student, args.output)
    print(f"Worked solutions with {numbers}: {path}")
    if due := read_due_dates(course, assignment).open_until:
        print(f"Work can be handed in until {in_words(course, due)}. Publish them after that.")
    return 0
