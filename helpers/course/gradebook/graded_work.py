"""What grading one submission yields."""

from dataclasses import dataclass, field
from typing import NamedTuple

from helpers.course.gradebook.findings import Finding


class Fit(NamedTuple):
    """An answer that is wrong for the student's numbers, and right for these variants of its problem."""

    number: str
    problem: str
    variants: list[int]
    share: float  # of all variants


class AssignedVariants(NamedTuple):
    variants: dict[str, int]  # by problem, the one that the student was dealt
    fits: list[Fit]


@dataclass(frozen=True)
class GradedWork:
    # Why the work is ungraded, if it is; and whether that is the grader's trouble, worth another try.
    cause: str = ""
    is_passing_trouble: bool = False
    notebook: str = ""
    # By grade id: automatic points, None where a person must mark; and the fingerprint of the answer behind each.
    scores: dict[str, float | None] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    findings: dict[str, Finding] = field(default_factory=dict)
    blank: frozenset[str] = frozenset()
    typed_id: str = ""
    assigned_variants: AssignedVariants | None = None
    notes: tuple[str, ...] = ()
    review_flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class SolutionRun:
    """How the instructor's own answers fared, and what protection this system lacks."""

    failures: tuple[str, ...]
    review_flags: tuple[str, ...]  # for every submission, if a test failed
    missing_protection: str
    # What the cells imported, and what the tests did.
    students_modules: tuple[str, ...]
    workers_modules: tuple[str, ...]
