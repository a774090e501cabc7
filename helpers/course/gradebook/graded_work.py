"""What grading one submission yields: its scores, its findings and its notebook in autograded/."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from helpers.course.errors import CourseError

FindingKind = Literal["unanswered", "mistake", "not-allowed", "wrong"]
LONGEST_SENTENCE, LONGEST_EXAMPLE = 1_000, 8_000
NOT_RIGHT = "This answer is not right: it fails a test."
NOT_COMPLETED = "The checks could not be completed on this answer. Does it have the form that the question asks for?"
# Where a text had to be defused for Formgrader, its metadata keep the student's own words for our pages.
AS_TYPED = "as_typed"
ADDED = "added-by-student"  # how the id of such a cell starts
FOR_THE_INSTRUCTOR = "mark-scheme"  # the tag of a cell that the grader adds
BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")
LARGEST_FIGURE = 2_000_000


@dataclass(frozen=True, order=True)
class Reading:
    lecture: int
    section: str


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    sentence: str  # fit for the student: it never quotes a hidden test
    mistake: str = ""  # the mistake's id, if it has one
    reading: Reading | None = None
    example: str = ""  # a public input, and the student's result beside the right one, for a fixed-width font
    first_step: str = ""  # of the key's worked solution, in Markdown

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        fields: dict[str, Any] = stored | {"reading": stored["reading"] and Reading(**stored["reading"])}
        return cls(**fields)


class Fit(NamedTuple):
    """An answer that is wrong for the student's numbers, and right for these variants of its problem."""

    number: str
    problem: str
    variants: list[int]
    share: float  # of all variants


class AssignedVariants(NamedTuple):
    variants: dict[str, int]  # by problem, the student's own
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


def read_cells(path: Path) -> list[dict[str, Any]]:
    """Read an autograded notebook's cells as plain JSON, since nbformat's validation is slow."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [cell | {"source": cell["metadata"].get(AS_TYPED) or "".join(cell["source"])} for cell in cells]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Run `course grade --force` to write it again.") from error


def error_of(cell: dict[str, Any]) -> tuple[str, str] | None:
    """Return the name and the message of the error that stopped a cell."""
    errors = (output for output in cell.get("outputs", []) if output["output_type"] == "error")
    return next(((output["ename"], output["evalue"]) for output in errors), None)


def pictures_of(cell: dict[str, Any]) -> list[str]:
    """Return the pictures that a cell drew, and those pasted into it."""
    drawn = [output.get("data", {}) for output in cell.get("outputs", [])]
    return pictures_in([*drawn, *cell.get("attachments", {}).values()])


def pictures_in(bundles: Iterable[dict[str, str | list[str]]]) -> list[str]:
    """Return the PNG and JPEG pictures as data URLs. An SVG is left out, as it can hold a script."""
    pictures = []
    for bundle in bundles:
        for kind in sorted(bundle.keys() & {"image/png", "image/jpeg"})[-1:]:
            data = "".join("".join(bundle[kind]).split())
            if len(data) <= LARGEST_FIGURE and BASE64.fullmatch(data):
                pictures.append(f"data:{kind};base64,{data}")
    return pictures
