"""Whose work each submission is. A group's work stands once in submitted/, under one member's id."""

from collections import defaultdict

from helpers.course.folder import Course
from helpers.course.gradebook.submission_log import SubmissionLog
from helpers.course.submitted import submitters


def partners(course: Course, submission_log: SubmissionLog, assignment: str) -> dict[str, list[str]]:
    """For each student with a folder in submitted/, the others whom that work counts for."""
    found: dict[str, list[str]] = {student: [] for student in submitters(course, assignment)}
    for group in groups_in(submission_log, assignment).values():
        if holder := next((student for student in group if student in found), None):
            found[holder] += [student for student in group if student not in found]
    return found


def groups_in(submission_log: SubmissionLog, assignment: str) -> dict[str, list[str]]:
    """Each group's students. The one whom its work was collected under comes first."""
    groups = defaultdict(list)
    for student, record in sorted(
        submission_log.get(assignment, {}).items(), key=lambda item: (not item[1].current, item[0])
    ):
        if record.group:
            groups[record.group].append(student)
    return dict(groups)
