"""Why a test did not give its points. The grade id that a finding is stored under says which question and part."""

from dataclasses import dataclass
from typing import Any, Literal, Self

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
        fields: dict[str, Any] = stored | {"reading": stored["reading"] and Reading(**stored["reading"])}
        return cls(**fields)
