"""Whose work each submission is. A group's work stands once in submitted/, under one member's id."""

from collections import defaultdict
from dataclasses import dataclass

from helpers.course.folder import Course
from helpers.course.gradebook.ledger import Ledger, read_ledger
from helpers.course.submissions.handed_in import submitters


@dataclass(frozen=True)
class Member:
    id: str
    name: str  # as the LMS gave it, or empty
    keys: frozenset[str]  # every id that an LMS gave them, as `kind=value`: `canvas=4821`, `email=jo@example.org`


def members(course: Course, assignment: str) -> dict[str, tuple[Member, ...]]:
    """For each student with a folder in submitted/: themselves first, then the partners whom that work counts for."""
    ledger = read_ledger(course)
    found = {student: [student] for student in submitters(course, assignment)}
    for group in groups_in(ledger, assignment).values():
        if holder := next((student for student in group if student in found), None):
            found[holder] += [student for student in group if student not in found]
    return {holder: tuple(_member(ledger, student) for student in students) for holder, students in found.items()}


def groups_in(ledger: Ledger, assignment: str) -> dict[str, list[str]]:
    """Each group's students. The one whom its work was collected under comes first."""
    groups = defaultdict(list)
    for student, record in sorted(ledger.get(assignment, {}).items(), key=lambda item: (not item[1].current, item[0])):
        if record.group:
            groups[record.group].append(student)
    return dict(groups)


def _member(ledger: Ledger, student: str) -> Member:
    records = [each[student] for each in ledger.values() if student in each]
    name = next((record.name for record in reversed(records) if record.name), "")
    return Member(student, name, frozenset(key for record in records for key in record.keys))
