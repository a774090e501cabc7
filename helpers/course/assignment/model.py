"""The one model of a problem set: the instructor's cells, each with its role."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from helpers.checks.check_data import PLACEHOLDER, CheckData
from helpers.checks.notebook.cells import CHECKS_CELL as CHECKS_CELL
from helpers.checks.notebook.cells import ID_CELL, TemplateCell, squeezed
from helpers.checks.notebook.manifest import CELL_SECONDS, TOTAL_SECONDS
from helpers.course.assignment.exercises import Exercise, exercises_in
from helpers.questions.variants import VariantAssignment

TITLE = re.compile(r"^#[ \t]+(.+)$", re.MULTILINE)
MODEL_ID = "instructor"
NO_ID = "*This text has each student's own numbers. It cannot be shown, as no id is known for this work.*"


@dataclass(frozen=True)
class ProblemSet:
    assignment: str
    file_name: str
    templates: tuple[TemplateCell, ...]
    metadata: dict[str, Any]
    # The files beside the notebook: those that students get, and those that only the tests may use.
    files: dict[str, bytes]
    private_files: dict[str, bytes]
    variant_assignment: VariantAssignment
    check_data: CheckData
    # Fingerprints: of the notebook, and of all else that decides a score.
    source: str
    grader_hash: str = ""
    # With own numbers, `Key.variant_answers`. It is pickled, so that only the grader has to load numpy for it.
    variant_answers: bytes = b""
    # What tells each of the course's notebooks from the others; see `signs`.
    signs: dict[str, frozenset[str]] = field(default_factory=dict)
    # For a cell and for the notebook; the last cell keeps to the grader's limits.
    seconds: tuple[float, float] = (CELL_SECONDS, TOTAL_SECONDS)
    # Whether its tests run among the student's cells, as nbgrader runs them: it has no key and needs no reference.
    is_plain: bool = False
    # From nbgrader's settings: the files in `exclude_overwriting`, and the pattern of `IgnorePattern`.
    students_files: frozenset[str] = frozenset()
    ignored_stderr: str = ""
    # If the assignment has several notebooks: each of them. The other fields then describe the one that joins them.
    notebooks: "tuple[ProblemSet, ...]" = ()

    @property
    def each_notebook(self) -> "tuple[ProblemSet, ...]":
        return self.notebooks or (self,)

    @cached_property
    def exercises(self) -> list[Exercise]:
        return exercises_in(self._as_seen_by(MODEL_ID))

    def exercises_for(self, student_id: str) -> list[Exercise]:
        """With the numbers of the student who typed this id."""
        return exercises_in(self._as_seen_by(student_id)) if self.check_data.is_personal else self.exercises

    def own_prompts(self, student_id: str) -> dict[str, str]:
        """By grade id, the texts that code shows: those with own numbers or a figure."""
        sheet = self.check_data
        return {
            name: sheet.fill(text, student_id) if student_id or not PLACEHOLDER.search(text) else NO_ID
            for name, text in sheet.prompts.items()
        }

    def with_prompts(self, prompts: dict[str, str]) -> tuple[TemplateCell, ...]:
        """The cells, with its text in the place of each one that shows a student their own numbers."""
        return tuple(
            replace(template, role="prose", released=prompts[template.grade_id])
            if template.grade_id in prompts
            else template
            for template in self.templates
        )

    def _as_seen_by(self, student_id: str) -> list[TemplateCell]:
        return [
            template for template in self.with_prompts(self.own_prompts(student_id)) if template.grade_id != ID_CELL
        ]

    @property
    def title(self) -> str:
        titles = (
            title
            for template in self.templates
            if template.role == "prose"
            for title in TITLE.findall(template.released)
        )
        return next(titles, self.assignment)


def signs(cell_id: str, grade_id: str, text: str) -> set[str]:
    """What can show which notebook a cell came from."""
    return {f"id {name}" for name in (cell_id, grade_id) if len(name) > 2} | {squeezed(text)[:200]} - {""}
