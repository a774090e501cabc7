"""Why a test did not give its points. The grade id that a finding is stored under says which question and part."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from helpers.course.gradebook.autograded import error_of, read_cells

FindingKind = Literal["unanswered", "mistake", "not-allowed", "wrong"]
LONGEST_SENTENCE, LONGEST_EXAMPLE = 1_000, 8_000
NOT_RIGHT = "This answer is not right: it fails a test."
NOT_COMPLETED = "The checks could not be completed on this answer. Does it have the form that the question asks for?"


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
        return cls(**stored | {"reading": stored["reading"] and Reading(**stored["reading"])})


def findings_of_format_1(notebook: Path) -> dict[str, Finding]:
    """Release 1.0 kept what a test found only as an error in the autograded notebook."""
    kinds: dict[str, FindingKind] = {
        "CheckFailed": "wrong",
        "Unanswered": "unanswered",
        "KnownMistake": "mistake",
        "NotAllowed": "not-allowed",
    }
    findings = {}
    for cell in read_cells(notebook):
        mark = cell["metadata"].get("nbgrader", {})
        if not (mark.get("grade") and not mark.get("solution") and (error := error_of(cell))):
            continue
        name, message = error
        if name not in kinds:
            finding = Finding("wrong", NOT_RIGHT if name == "AssertionError" else NOT_COMPLETED)
        elif see := re.search(r" See lecture (\d+), “([^“”]+)”\.\Z", message):
            finding = Finding(kinds[name], message[: see.start()][:LONGEST_SENTENCE], "", Reading(int(see[1]), see[2]))
        else:
            finding = Finding(kinds[name], message[:LONGEST_SENTENCE])
        findings[mark["grade_id"]] = finding
    return findings
