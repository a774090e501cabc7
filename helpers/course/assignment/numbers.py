"""Which numbers a class works on, and the guard that keeps them still once work has come in."""

from dataclasses import replace
from typing import Any, get_args

from helpers.course.assignment.source import shows_numbers_of_key
from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.store.state import read_state, write_state
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import digest, submitters
from helpers.questions.variants import Mode, VariantAssignment


def variant_assignment_of(course: Course, assignment: str) -> VariantAssignment:
    """Return who gets which numbers, by the settings. Refuses if work has come in on other numbers."""
    released = read_state(course, "variants").get(assignment)
    variant_assignment = _as_set(course, assignment, unless_named=released["mode"] if released else "class")
    if released is None:
        return variant_assignment
    pins = released.pop("pins", {})
    if released == _summary(variant_assignment):
        return replace(variant_assignment, pins=pins)
    if submitters(course, assignment):
        remedy = (
            f"Put c.Course.seed back to what it was in {CONFIG_FILE}"
            if released["mode"] == variant_assignment.mode
            else f'Set c.Course.numbers to "{released["mode"]}" for it in {CONFIG_FILE}'
        )
        raise CourseError(
            f"{assignment} has submissions, so its numbers cannot change. {remedy}. "
            'A mode can be chosen set by set, as in c.Course.numbers = {"ps3": "student"}.'
        )
    return variant_assignment


def remember_variant_assignment(course: Course, assignment: str, variant_assignment: VariantAssignment) -> None:
    """Store the numbers that a set was released with, so that they cannot change unnoticed."""
    entry = {assignment: _summary(variant_assignment) | {"pins": variant_assignment.pins}}
    in_transaction(course, lambda book: write_state(book.db.connection(), "variants", entry))


def _as_set(course: Course, assignment: str, unless_named: Mode) -> VariantAssignment:
    setting = course.config.Course.get("numbers", "standard")
    modes: dict[str, Mode] = setting if isinstance(setting, dict) else {assignment: setting}
    for chosen in modes.values():
        if chosen not in get_args(Mode):
            raise CourseError(
                f'c.Course.numbers in {CONFIG_FILE} must be "standard", "class" or "student", or a dictionary that '
                f"gives one of those for each set; it has {chosen!r}."
            )
    named = (mode for name, mode in modes.items() if course.assignments([name], exams=True) == [assignment])
    mode = next(named, unless_named)
    if mode == "standard" or not shows_numbers_of_key(course, assignment):
        return VariantAssignment()
    seed = course.config.Course.get("seed", "")
    if not isinstance(seed, str | int) or not str(seed):
        raise CourseError(
            f'Own numbers need the class\'s secret: c.Course.seed = "…" in {CONFIG_FILE}. `course update` adds one.'
        )
    return VariantAssignment(mode, f"{seed}/{assignment}")


def _summary(variant_assignment: VariantAssignment) -> dict[str, Any]:
    return {"mode": variant_assignment.mode, "seed": digest(variant_assignment.secret)}
