"""Make a folder for a new class."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tzlocal import get_localzone_name

from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.new_class import copy_class, copy_template, new_folder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    parser.add_argument(
        "--from", dest="old", metavar="OLD", type=Path, help="an earlier class, whose questions and settings are kept"
    )


def run(args: Namespace) -> int:
    if args.old:
        return _next_year(Course(args.old), args.folder)
    course = copy_template(args.folder, numbers="class", timezone=_local_timezone())
    print(f"The class is in {course.root}, which only you can open. It has numbers of its own.")
    print(f"Times are read in {course.timezone}. If your LMS shows another zone, change it in {CONFIG_FILE}.")
    print("Next, in that folder: `course release ps1` builds the first handout.")
    return 0


def _next_year(old: Course, folder: Path) -> int:
    from helpers.course.migrations.run import is_older, migrate_copy  # It loads nbgrader, which takes a second.

    if folder.resolve().is_relative_to(old.root):
        raise CourseError(f"{folder} lies inside the old class. Name a folder beside it.")
    needs_converting = is_older(old)
    with new_folder(folder):
        changed = copy_class(old, folder)
        to_mend = migrate_copy(old, Course(folder)) if needs_converting else []
    print(f"The class is in {folder.resolve()}, which only you can open. It has a new secret, and so new numbers.")
    print(f"It has the questions, mark schemes and settings of {old.root}, and no student and no date.")
    print(*(f"Changed in {CONFIG_FILE}: {line}" for line in changed), *to_mend, sep="\n")
    print("Next, in that folder: `course update` brings in newer sets and lectures, and keeps those that you changed.")
    return 0


def _local_timezone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError) as error:
        raise CourseError(
            f"This computer's time zone is unclear: {error} Set the variable TZ to one like Europe/Brussels."
        ) from error
