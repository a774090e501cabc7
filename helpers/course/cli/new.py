"""Start an assignment of one's own, with a key and one question of each kind."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.folder import LECTURES, PRACTICE, Course
from helpers.questions.key_files import KEY_FILE

STARTER = Path(__file__).parents[1] / "starter"
LONGEST_NAME = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as ps10-clustering")


def run(course: Course, args: Namespace) -> int:
    name: str = args.name
    if len(name) > LONGEST_NAME or not re.fullmatch(r"[A-Za-z0-9]+([-_][A-Za-z0-9]+)*", name):
        raise CourseError(
            f"{name!r} will not do. Use up to {LONGEST_NAME} letters, digits and hyphens, as in ps10-mine."
        )
    if name.casefold() in {LECTURES, PRACTICE, *(path.name.casefold() for path in course.source.glob("*"))}:
        raise CourseError(f"The name {name} is taken in this course. Choose another.")
    folder = course.source / name
    folder.mkdir(parents=True)
    (folder / KEY_FILE).write_bytes((STARTER / KEY_FILE).read_bytes())
    notebook = (STARTER / "starter.ipynb").read_bytes()
    (folder / f"{name}.ipynb").write_bytes(notebook.replace(b"NEW-ASSIGNMENT", name.encode()))
    print(f"{folder} has a notebook and a {KEY_FILE}, with one question of each kind.")
    print(f"Edit the two, then run `course check {name}` and `course release {name}`.")
    return 0
