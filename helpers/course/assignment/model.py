"""The one model of a problem set: the instructor's cells, each with its role."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from helpers.course.assignment.exercises import Exercise, exercises_in

Role = Literal["prose", "setup", "given", "answer", "written", "test"]
TITLE = re.compile(r"^#[ \t]+(.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Slot:
    role: Role
    # As the gradebook keeps it: solutions cleared, hidden tests in place.
    cell: dict[str, Any]
    # The text that students were given, and the text in source/.
    released: str
    model: str
    grade_id: str
    points: float | None
    is_locked: bool
    # The names that an answer must define, and the lines of a test that are hidden.
    names: frozenset[str] = frozenset()
    hidden_lines: frozenset[int] = frozenset()

    @property
    def is_answer(self) -> bool:
        return self.role in ("answer", "written")


@dataclass(frozen=True)
class ProblemSet:
    assignment: str
    file_name: str
    slots: tuple[Slot, ...]
    metadata: dict[str, Any]
    # The data files that the assignment comes with.
    files: dict[str, bytes]
    # What tells each of the course's notebooks from the others; see `signs`.
    signs: dict[str, frozenset[str]]
    # Fingerprints: of the notebook, and of all else that decides a score.
    source: str
    recipe: str

    @cached_property
    def exercises(self) -> list[Exercise]:
        return exercises_in(self.slots)

    @property
    def title(self) -> str:
        titles = (title for slot in self.slots if slot.role == "prose" for title in TITLE.findall(slot.released))
        return next(titles, self.assignment)


def squeezed(text: str) -> str:
    """Editors differ on line ends and blank lines."""
    return " ".join(text.split())


def signs(cell_id: str, grade_id: str, text: str) -> set[str]:
    """What can show which notebook a cell came from."""
    return {f"id {name}" for name in (cell_id, grade_id) if len(name) > 2} | {squeezed(text)[:200]} - {""}
