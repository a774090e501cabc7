"""Set an assignment's due date, in the time zone in which downloads are read."""

from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.lateness import set_due_date


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("time", metavar="TIME", help='such as "2030-03-01 17:00", in the time zone of the class')


def run(course: Course, args: Namespace) -> int:
    (assignment,) = course.assignments([args.assignment])
    try:
        local = datetime.strptime(args.time, "%Y-%m-%d %H:%M").replace(tzinfo=course.timezone)
    except ValueError as error:
        raise CourseError(f'{args.time!r} is not a date with a time. Write it like "2030-03-01 17:00".') from error
    # Where a change of the clocks leaves two readings, the later counts: the doubt never makes work late.
    set_due_date(course, assignment, max(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)))
    print(f"{assignment} is due on {local:%A %Y-%m-%d at %H:%M} ({course.timezone}).")
    return 0
