"""Show where each assignment stands, and the next command to run."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from helpers.course.folder import Course
from helpers.course.gradebook.history import now
from helpers.course.gradebook.lateness import local_time
from helpers.course.lms.text import count
from helpers.course.overview import Progress, next_command, overview

HEADERS = ("", "released", "due", "handed in", "to grade", "to review", "to mark", "feedback", "export")


def add_arguments(parser: ArgumentParser) -> None:
    """The command takes none."""


def run(course: Course, args: Namespace) -> int:
    sets = overview(course)
    if sets:
        rows = [HEADERS, *(_row(course, each) for each in sets)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(map(str.ljust, row, widths)).rstrip())
        print()
    else:
        print("Nothing has been released yet.")
    _explain(sets)
    command = next_command(course, sets)
    print(f"Next: {command}" if command else "No other step is open.")
    return 0


def _row(course: Course, each: Progress) -> tuple[str, ...]:
    released = "on paper" if each.is_exam else _day(course, each.released)
    due = each.dates.due and f"{_day(course, each.dates.due)} {local_time(course, each.dates.due):%H:%M}"
    handed_in = each.expected and f"{each.handed_in} of {each.expected}"
    cells = (each.name, "out of date" if each.handout == "out of date" else released, due, handed_in)
    counts = (each.to_grade, each.to_review, each.to_mark)
    given = ["partly" if state == "done" and each.unfinished else state for state in (each.feedback, each.export)]
    return tuple(str(cell or "-") for cell in (*cells, *counts, *given))


def _day(course: Course, time: datetime | None) -> str:
    return f"{(local := local_time(course, time)).day} {local:%b}" if time else ""


def _explain(sets: list[Progress]) -> None:
    if changed := [each.name for each in sets if each.handout == "out of date"]:
        print(f"{', '.join(changed)}: the set, its lecture or a setting has changed since the handout was built.")
    if ungraded := [f"{each.ungraded} in {each.name}" for each in sets if each.ungraded]:
        print(f"Ungraded, so without a score: {', '.join(ungraded)}. `course grade` says why, and what to do.")
    for each in sets:
        if extended := sum(end > now() for end in each.dates.extensions.values()):
            print(f"{each.name}: {count(extended, 'extension')} still open. `course due {each.name}` lists them.")
