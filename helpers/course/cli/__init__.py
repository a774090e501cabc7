"""The `course` command: a module for each subcommand, with its arguments and what it prints."""

import atexit
import gc
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from helpers.course.errors import CourseError

# A command's module is imported only when it runs, which keeps start-up short.
COMMANDS = {
    "status": "show where each assignment stands, and what to run next",
    "init": "lay out a new copy of the course, ready to grade",
    "update": "bring in a newer course, but for what you changed or graded",
    "new": "start an assignment of your own",
    "check": "prove the questions in source/",
    "release": "build release/ and the students' zip",
    "due": "set a due date or an extension, in the class's time zone",
    "student": "import the class list; excuse, withdraw or remove a student",
    "site": "build the lectures as slides and reading pages that need no network",
    "collect": "take an LMS's download, or one student's file, into submitted/",
    "grade": "grade what is new or changed",
    "mark": "mark written answers by rubric, alone or with assistants",
    "exam": "print a paper exam in several versions, or take its marks",
    "feedback": "write a page for each student, and the zip to upload",
    "solutions": "write worked solutions, to publish after the deadline",
    "export": "write grades as CSV, or as a file for the LMS to import",
    "report": "show the class at a glance",
    "demo": "grade a simulated class, in a folder of its own",
    "try": "mark your own notebook of a problem set, with no class folder",
}
MAKE_THEIR_OWN_FOLDER = ("init", "demo", "try")


def main(argv: Sequence[str] | None = None) -> int:
    # Libraries make many objects and little garbage. Searching them for it took a third of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Redirected output on Windows is in a code page that lacks most of the world's letters.
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return run(sys.argv[1:] if argv is None else argv, Path.cwd())
    except (CourseError, OSError) as error:
        print(f"course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("course: interrupted. Run the command again to finish.", file=sys.stderr)
        return 130


def run(argv: Sequence[str], folder: Path) -> int:
    """Run one command on the course in this folder."""
    parser = ArgumentParser(prog="course", description="Release, collect and grade the course in this folder.")
    parser.add_argument("--version", action="store_true", help="print the version")
    if list(argv) == ["--version"]:
        from importlib.metadata import version

        print(f"course {version('pca-course')}")
        return 0
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    parsers = {name: commands.add_parser(name, help=text, description=text) for name, text in COMMANDS.items()}
    name = argv[0] if argv and argv[0] in COMMANDS else parser.parse_args(argv or ["--help"]).command
    module = import_module(f"{__name__}.{name}")
    module.add_arguments(parsers[name])
    args = parsers[name].parse_intermixed_args(argv[1:])
    if name in MAKE_THEIR_OWN_FOLDER:
        return int(module.run(args))

    from helpers.course.folder import Course

    course = Course(folder)
    if name != "update":
        from helpers.course.store.state import format_in, reading, require_format

        with reading(course) as connection:
            require_format(format_in(connection))
    return int(module.run(course, args))
