"""Lay out a new copy of the course, ready to grade."""

import secrets
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.release.command import publish
from helpers.course.update.delivered import parts_of, write_delivered
from helpers.reference.shipped import template

CONTENTS = ("source", "release", CONFIG_FILE, "LICENSE", ".gitignore")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")


def run(args: Namespace) -> int:
    course = copy_template(args.folder)
    publish(course, course.assignments())
    print(f"The course is in {course.root}, with its release built. The students' zip is in dist/.")
    print(f"Next, in that folder: set the time zone in {CONFIG_FILE}, then `course collect` and `course grade`.")
    return 0


def copy_template(folder: Path) -> Course:
    if folder.exists() and not (folder.is_dir() and {path.name for path in folder.iterdir()} <= {".git", ".venv"}):
        raise CourseError(f"{folder} already exists and is not an empty folder. Name a new one.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in CONTENTS:
        copy_plainly(template() / name, folder / name)
    (folder / "exchange").mkdir()
    add_seed(folder)
    course = Course(folder)
    write_delivered(course, parts_of(course.source))
    return course


def copy_plainly(original: Path, copy: Path) -> None:
    """Without the permissions of an installed package, which may be read-only."""
    if original.is_dir():
        ignore = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(original, copy, ignore=ignore, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(original, copy)


def add_seed(folder: Path) -> None:
    with (folder / CONFIG_FILE).open("a", encoding="utf-8") as settings:
        settings.write(
            "\n# Own numbers follow from this secret. Keep it from students, and do not change it during a term.\n"
            f'c.Course.seed = "{secrets.token_hex(16)}"\n'
        )
