"""Build release/ and the students' zip."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from helpers.course.assignment.numbers import remember_dealing
from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.sync import sync_assignment
from helpers.course.grading.rehearse import failing_models
from helpers.course.release.bundle import build_zip
from helpers.course.release.contents import changes, lecture_names
from helpers.course.release.standalone import write_standalone


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="with its lecture; default: all")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--check", action="store_true", help="change nothing; fail if release/ is out of date")
    either.add_argument("--standalone", action="store_true", help="also write notebooks that need no other file")


def run(course: Course, args: Namespace) -> int:
    assignments = course.assignments(args.assignments)
    lectures, is_whole = lecture_names(course, assignments), not args.assignments
    if args.check:
        if drifted := changes(course, assignments, lectures, is_whole):
            listing = "".join(f"\n  {path.as_posix()}" for path in sorted(drifted))
            raise CourseError(f"release/ differs from what source/ gives. Run `course release`.{listing}")
        print("release/ is up to date.")
        return 0
    print(f"release/ is up to date; files changed: {release(course, assignments, lectures, is_whole)}.")
    print(f"For students: {build_zip(course, assignments)}")
    if args.standalone:
        print(f"For a hosted notebook such as Colab: {write_standalone(course, assignments)}")
    return 0


def release(course: Course, assignments: list[str], lectures: list[str], is_whole: bool = False) -> int:
    """Bring these parts of release/ in step with source/, or change nothing. Returns how many files changed."""
    changed = changes(course, assignments, lectures, is_whole)
    if failing := failing_models(course, [read_problem_set(course, name) for name in assignments]):
        lines = (f"\n  {course.notebook_name(name)}: {fault}" for name in failing for fault in failing[name])
        raise CourseError(f"Nothing was released, as a right answer would lose points.{''.join(lines)}")
    if changed:
        _carry_out(course, changed)
    _enter(course, assignments)
    return len(changed)


def _carry_out(course: Course, changed: dict[Path, bytes | None]) -> None:
    """Change a file at a time. The next run compares again, and so finishes what a killed one began."""
    for path, content in changed.items():
        if content is None:
            (course.release / path).unlink(missing_ok=True)
        else:
            write_whole(course.release / path, content)
    for folder in sorted(course.release.glob("**/*/"), reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def publish(course: Course, assignments: list[str]) -> Path:
    """Enter assignments that are in release/ already in the gradebook, and zip them for students."""
    _enter(course, assignments)
    return build_zip(course, assignments)


def _enter(course: Course, assignments: list[str]) -> None:
    for assignment in assignments:
        sync_assignment(course, assignment)
        remember_dealing(course, assignment, read_problem_set(course, assignment).dealing)
