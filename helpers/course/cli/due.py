"""Set or show an assignment's due date and extensions, in the class's time zone."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.gradebook import lateness
from helpers.course.gradebook.history import now
from helpers.course.gradebook.status import outcomes
from helpers.course.lms.students.roster import find_student
from helpers.course.lms.text import count, print_list
from helpers.course.lms.times import typed_time
from helpers.course.store.transactions import course_lock


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument(
        "time", metavar="TIME", nargs="*", help='such as "2030-03-01 17:00"; "none" removes it; without one it is shown'
    )
    parser.add_argument("--student", metavar="ID", help="give this student, and their group, an extension until TIME")


def run(course: Course, args: Namespace) -> int:
    (assignment,) = course.assignments([args.assignment])
    student = None if args.student is None else find_student(course, args.student).id
    text, moved = " ".join(args.time), []
    if args.time:
        time = None if text.lower() == "none" else typed_time(text, course.timezone, latest=True)
        with course_lock(course):
            before = {each.student: each.score for each in outcomes(course, assignment)}
            if student:
                lateness.set_extension(course, assignment, student, time)
            else:
                lateness.set_due_date(course, assignment, time)
            moved = [
                f"{each.student}: from {round(old, 2):g} to {round(each.score, 2):g}"
                for each in outcomes(course, assignment)
                if each.score is not None and (old := before.get(each.student)) is not None and old != each.score
            ]
    _describe(course, assignment, student)
    print_list(f"This changes {count(len(moved), 'total')}:", moved)
    return 0


def _describe(course: Course, assignment: str, student: str | None) -> None:
    dates = lateness.read_due_dates(course, assignment)
    if dates.due is None:
        print(f"{assignment} has no due date.")
        return
    print(f"{assignment} is due on {_when(course, dates.due)}.")
    extended = {id: end for id, end in dates.extensions.items() if end > dates.due and student in (None, id)}
    for id, end in extended.items():
        print(f"{id} has until {_when(course, end)}.")
    if student:
        print(
            "If your LMS has a due date too, change it there as well." if extended else f"{student} has no extension."
        )
    elif share := lateness.daily_penalty(course):
        print(f"Late work loses {100 * share:g}% of its score for each day begun. Switch your LMS's own penalty off.")
    elif lateness.has_late_plugin(course):
        print(f"Late work costs what the plugin in {CONFIG_FILE} says. Switch your LMS's own penalty off.")
    else:
        print(f"Late work is noted and costs nothing, as c.Course.late_penalty in {CONFIG_FILE} is 0.")


def _when(course: Course, time: datetime) -> str:
    """Say how far off the time is too, so that a wrong month or year stands out."""
    days = (lateness.local_time(course, time).date() - lateness.local_time(course, now()).date()).days
    distance = f"in {count(days, 'day')}" if days > 0 else f"{count(-days, 'day')} ago" if days else "today"
    return f"{lateness.in_words(course, time)} ({course.timezone}), {distance}"
