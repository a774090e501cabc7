"""The model of a problem set: the instructor's cells with their roles, and the exercises that a reader sees."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from helpers.checks.check_data import PLACEHOLDER, CheckData
from helpers.checks.notebook.cells import CHECKS_CELL as CHECKS_CELL
from helpers.checks.notebook.cells import ID_CELL, TemplateCell, headings, squeezed
from helpers.checks.notebook.manifest import CELL_SECONDS, TOTAL_SECONDS
from helpers.questions.variants import VariantAssignment

MODEL_ID = "instructor"
NO_ID = "*This text has each student's own numbers. It cannot be shown, as no id is known for this work.*"


@dataclass
class TitledText:
    title: str
    text: str = ""


@dataclass
class Exercise(TitledText):
    """One headed question with its answer cells. It holds nothing that a student may not see."""

    section: TitledText | None = None  # set on the first exercise of each section
    stubs: dict[str, str] = field(default_factory=dict)  # each answer cell as released, by grade id
    parts: dict[str, str] = field(default_factory=dict)  # what to call each cell that earns points, by grade id
    written: set[str] = field(default_factory=set)  # the parts that a person marks

    @property
    def number(self) -> str:
        return self.title.partition(". ")[0]


def exercises_in(templates: Iterable[TemplateCell]) -> list[Exercise]:
    """Group the cells into exercises.

    One starts at a `###` heading, or else at a `##` one, or else at the text above its answer.
    """
    exercises: list[Exercise] = []
    section, exercise = None, None
    unheaded, has_heading = "", False
    for template in templates:
        if template.role == "prose":
            text, headed = template.released, headings(template.released, "###")
            before = text[: headed[0].start()] if headed else text
            if opening := headings(before, "##"):
                section, exercise = TitledText(opening[0]["title"], before[opening[0].end() :]), None
            elif not has_heading:
                unheaded += f"\n\n{before}"
            elif titled := exercise or section:
                titled.text += f"\n\n{before}"
            if headed:
                exercise = Exercise(headed[0]["title"], text[headed[0].end() :])
            has_heading |= bool(headed or section)
        if not template.is_answer and template.points is None:
            continue
        if not exercise and section:
            exercise, section = Exercise(section.title, section.text), None
        elif not exercise or (not has_heading and template.role != "test"):
            exercise, unheaded = Exercise(f"Question {len(exercises) + 1}", unheaded), ""
        if not (exercise.stubs or exercise.parts):
            exercise.section, section = section, None
            exercises.append(exercise)
        _add(exercise, template)
    return exercises


def _add(exercise: Exercise, template: TemplateCell) -> None:
    name = template.grade_id
    if template.role == "test":
        answer, _, part = name.partition("-")
        is_named = answer in exercise.stubs and part not in ("", "test")
        number = len(exercise.parts) - len(exercise.written) + 1
        exercise.parts[name] = re.sub(r"[-_]", " ", part).capitalize() if is_named else f"Test {number}"
        return
    exercise.stubs[name] = template.released
    if template.points is not None:
        exercise.written.add(name)
        exercise.parts[name] = "Written answer" if template.role == "written" else "Marked by your instructor"


@dataclass(frozen=True)
class ProblemSet:
    """An assignment as read from source/, filled in from its key with the class's numbers."""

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
        """Return the exercises with the numbers of the student who typed this id."""
        return exercises_in(self._as_seen_by(student_id)) if self.check_data.is_personal else self.exercises

    def own_prompts(self, student_id: str) -> dict[str, str]:
        """By grade id, the texts that code shows: those with own numbers or a figure."""
        data = self.check_data
        return {
            name: data.fill(text, student_id) if student_id or not PLACEHOLDER.search(text) else NO_ID
            for name, text in data.prompts.items()
        }

    def with_prompts(self, prompts: dict[str, str]) -> tuple[TemplateCell, ...]:
        """Return the cells, with these texts in place of the code cells that show them."""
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
        return title_in(template.released for template in self.templates if template.role == "prose") or self.assignment


def title_in(texts: Iterable[str]) -> str:
    """Return the first `#` heading in these pieces of Markdown, or "" if they have none."""
    return next((heading["title"] for text in texts for heading in headings(text, "#")), "")


def topic_of(title: str) -> str:
    """Return a set's title without its `Problem set 2:`."""
    return re.sub(r"^Problem set \d+: ", "", title)


def signs(cell_id: str, grade_id: str, text: str) -> set[str]:
    """Return the ids and the opening text of a cell, which can show which notebook it came from."""
    return {f"id {name}" for name in (cell_id, grade_id) if len(name) > 2} | {squeezed(text)[:200]} - {""}
