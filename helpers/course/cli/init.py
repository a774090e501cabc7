"""Make a folder for a new class."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tzlocal import get_localzone_name

from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE
from helpers.course.new_class import copy_template


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")


def run(args: Namespace) -> int:
    course = copy_template(args.folder, numbers="class", timezone=_local_timezone())
    print(f"The class is in {course.root}, which only you can open. It has numbers of its own.")
    print(f"Times are read in {course.timezone}. If your LMS shows another zone, change it in {CONFIG_FILE}.")
    print("Next, in that folder: `course release ps1` builds the first handout.")
    return 0


def _local_timezone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError) as error:
        raise CourseError(
            f"This computer's time zone is unclear: {error} Set the variable TZ to one like Europe/Brussels."
        ) from error
