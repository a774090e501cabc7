"""A problem set as its reader sees it: headed exercises, holding nothing that a student may not see."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from helpers.checks.notebook.cells import HEADING, SECTION, TemplateCell


@dataclass
class TitledText:
    title: str
    text: str = ""


@dataclass
class Exercise(TitledText):
    section: TitledText | None = None  # set on the first exercise of each section
    stubs: dict[str, str] = field(default_factory=dict)  # each answer cell as released, by grade id
    parts: dict[str, str] = field(default_factory=dict)  # what to call each cell that earns points, by grade id
    written: set[str] = field(default_factory=set)  # the parts that a person marks

    @property
    def number(self) -> str:
        return self.title.partition(". ")[0]


def exercises_in(templates: Iterable[TemplateCell]) -> list[Exercise]:
    """An exercise starts at a `###` heading; failing that at a `##` one, or at the text above its answer."""
    exercises: list[Exercise] = []
    section, exercise = None, None
    unheaded, has_heading = "", False
    for template in templates:
        if template.role == "prose":
            before, *headed = HEADING.split(template.released, maxsplit=1)
            if len(opening := SECTION.split(before, maxsplit=1)) == 3:
                section, exercise = TitledText(opening[1], opening[2]), None
            elif not has_heading:
                unheaded += f"\n\n{before}"
            elif titled := exercise or section:
                titled.text += f"\n\n{before}"
            if headed:
                exercise = Exercise(headed[0], headed[1])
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
