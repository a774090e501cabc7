"""Start a set of one's own, or make one from a list of questions. With no name, list the questions."""

from argparse import ArgumentParser, Namespace

from helpers.course.assignment.source import in_points, points_of
from helpers.course.compose.new_set import compose, write_set
from helpers.course.compose.selection import SourceSet
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.shipped import starter_files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help="such as hw1, or exam1 for paper; without it, list the questions"
    )
    parser.add_argument(
        "--from",
        dest="selection",
        nargs="+",
        action="extend",
        metavar="SET:NUMBER",
        help="the sets, parts and questions to take, such as ps1 ps2:1 ps3:1b,2a; default: one question of each kind",
    )


def run(course: Course, args: Namespace) -> int:
    name: str | None = args.name
    if name is None and args.selection:
        raise CourseError("Name the new set before `--from`, as in `course new hw1 --from ps2:1 ps3:1b`.")
    if name is None:
        print_questions(course)
        return 0
    if args.selection:
        made = compose(course, name, args.selection)
        folder = write_set(course, name, made.files)
        print(*made.notes, f"{folder} has these questions. Read the notebook once, and edit what you like.", sep="\n")
        print_questions(course, name)
    else:
        folder = write_set(course, name, starter_files(name))
        print(f"{folder} has a notebook and a key.py, with one question of each kind. Edit the two.")
    if course.is_exam(name):
        print(f"It is a paper exam, so it is never released. Next: `course check {name}`, then `course exam {name}`.")
    else:
        print(f"Next: `course check {name}`. Students get it only if you then run `course release {name}`.")
        print(f"To print it as a paper exam instead, run `course exam {name}`.")
    return 0


def print_questions(course: Course, only: str = "") -> None:
    """Print a line for each question: what to type for it, its title, kind and points, and what it needs."""
    for assignment in [only] if only else course.assignments(exams=True):
        if len(course.source_notebooks(assignment)) > 1:
            continue
        source = SourceSet(course, assignment)
        if not only and source.outline.questions:
            print(f"\n{assignment}{' (a paper exam)' * course.is_exam(assignment)}")
        for question in source.outline.questions:
            needed = ", ".join(each.number for each in source.outline.needed_by(question))
            worth = in_points(sum(map(points_of, question.cells)))
            columns = f"{source.name + ':' + question.number:<9} {question.title:<44} {source.kind_of(question):<9}"
            print(f"  {columns} {worth:<9} {f'needs {needed}' * bool(needed)}".rstrip())
    if not only:
        print("\nTo make a set of some: `course new hw1 --from ps2:1 ps3:1b`. `ps2:1` is all of part 1.")
