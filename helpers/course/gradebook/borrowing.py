"""With own numbers: the signs that work was done on somebody else's. Each is a reason for review, and no verdict."""

from collections import defaultdict
from collections.abc import Iterator
from math import prod

from helpers.checks.check_data import plain_id
from helpers.course.gradebook.graded_work import AssignedVariants
from helpers.course.gradebook.submission_log import SubmissionLog

MOST_BY_CHANCE = 0.01
CONVINCING = 3  # answers, even if they are all to one problem


def ids_by_student(names: dict[str, str], submission_log: SubmissionLog) -> dict[str, set[str]]:
    """Return all that each student might type as their id."""
    ids = defaultdict(set, {student: {student, name} for student, name in names.items()})
    for entries in submission_log.values():
        for student, entry in entries.items():
            values = {key.partition("=")[2] for key in entry.keys}
            ids[student] |= {student, entry.name, *values, *(value.partition("@")[0] for value in values)}
    return {student: set(map(plain_id, own)) - {""} for student, own in ids.items()}


def flags_about_ids(
    typed: dict[str, str], ids: dict[str, set[str]], partners: dict[str, list[str]]
) -> Iterator[tuple[str, str]]:
    """Yield a student and a review flag for each id that is a classmate's, or that a classmate typed too."""
    typists, owners = defaultdict(list), defaultdict(list)
    for student, typed_id in sorted(typed.items()):
        typists[typed_id].append(student)
    for student, own in sorted(ids.items()):
        for each in own:
            owners[each].append(student)
    for student, typed_id in typed.items():
        if others := [other for other in typists[typed_id] if other != student]:
            yield student, f"The id typed into this notebook was also typed by {_some(others)}."
        if owners[typed_id] and {student, *partners.get(student, ())}.isdisjoint(owners[typed_id]):
            yield student, f"The id typed into this notebook belongs to {_some(owners[typed_id])}."


def flags_about_answers(variants_by_student: dict[str, AssignedVariants]) -> Iterator[tuple[str, str]]:
    """Yield a student and a review flag where more wrong answers fit one classmate's numbers than chance allows."""
    for student, own in variants_by_student.items():
        found = []
        for classmate, theirs in variants_by_student.items() if len(own.fits) > 1 else ():
            fitting = [fit for fit in own.fits if theirs.variants.get(fit.problem) in fit.variants]
            shares = {fit.problem: fit.share for fit in sorted(fitting, key=lambda fit: -fit.share)}
            is_unlikely = len(fitting) > 1 and prod(shares.values()) * len(variants_by_student) <= MOST_BY_CHANCE
            if is_unlikely or sum(fit.share <= MOST_BY_CHANCE * 2 for fit in fitting) >= CONVINCING:
                found.append((classmate, [fit.number for fit in fitting]))
        if found:
            numbers = max((numbers for _, numbers in found), key=len)
            whose = _some([classmate for classmate, each in found if each == numbers])
            yield (
                student,
                f"The answers to {', '.join(numbers)} are right for the numbers of {whose}, not for their own.",
            )


def _some(students: list[str]) -> str:
    return ", ".join(students[:3]) + (f" and {len(students) - 3} more" if len(students) > 3 else "")
