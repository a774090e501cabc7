"""Brings release/ and the gradebook in step with source/."""

from pathlib import Path

from helpers.course.assignment.delivered import note_released
from helpers.course.assignment.numbers import remember_variant_assignment
from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.sync import sync_assignment
from helpers.course.grading.pool import failing_models
from helpers.course.release.bundle import build_zip
from helpers.course.release.contents import changes, lecture_names
from helpers.course.shipped import is_shipped
from helpers.course.store.state import read_state


def sets_to_hand_out(course: Course) -> list[str]:
    """Return the sets for a release that names none: those that came with the course, and those released before.

    Any other may be a draft, or be meant for paper, so it goes out only once the instructor has named it.
    """
    released = read_state(course, "released")
    return [
        name
        for name in course.assignments()
        if name in released or (course.release / name).is_dir() or is_shipped(name)
    ]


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
    """Enter the sets in the gradebook, and record how their numbers are assigned and what was released."""
    for assignment in assignments:
        sync_assignment(course, assignment)
        remember_variant_assignment(course, assignment, read_problem_set(course, assignment).variant_assignment)
        note_released(course, assignment, lecture_names(course, [assignment]))
