"""A fingerprint of all that decides a score, the source notebook aside."""

from helpers.course import submitted
from helpers.course.assignment.source import files_beside, students_files
from helpers.course.folder import Course
from helpers.course.sandbox.limits import Limits

# Raise this with any change to `helpers` that can change a score. Graded work is then out of date.
GRADER_VERSION = 3


def grader_hash_of(course: Course, assignment: str) -> str:
    files = files_beside(course, assignment)
    settings = [Limits.from_settings(course.config.Grading), sorted(students_files(course, assignment))]
    return submitted.digest(
        [submitted.fingerprint(files), GRADER_VERSION, repr([*settings, course.config.IgnorePattern])]
    )
