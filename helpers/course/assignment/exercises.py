"""A problem set as its reader sees it: headed exercises, holding nothing that a student may not see."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from helpers.checks.handin_cells import HEADING

if TYPE_CHECKING:
    from helpers.course.assignment.model import Slot

SECTION = re.compile(r"^##[ \t]+(.+)$", re.MULTILINE)


@dataclass
class Passage:
    title: str
    text: str = ""


@dataclass
class Exercise(Passage):
    section: Passage | None = None  # set on the first exercise of each section
    stubs: dict[str, str] = field(default_factory=dict)  # each answer cell as released, by grade id
    parts: dict[str, str] = field(default_factory=dict)  # what to call each cell that earns points, by grade id
    written: set[str] = field(default_factory=set)  # the parts that a person marks


def exercises_in(slots: "Iterable[Slot]") -> list[Exercise]:
    exercises: list[Exercise] = []
    section, exercise = None, None
    for slot in slots:
        if slot.role == "prose" and slot.points is None:
            before, *headed = HEADING.split(slot.released, maxsplit=1)
            if len(opening := SECTION.split(before, maxsplit=1)) == 3:
                section, exercise = Passage(opening[1], opening[2]), None
            elif passage := exercise or section:
                passage.text += f"\n\n{before}"
            if headed:
                exercise = Exercise(headed[0], headed[1])
        elif slot.is_answer or slot.points is not None:
            exercise = exercise or Exercise(slot.grade_id)
            if not (exercise.stubs or exercise.parts):
                exercise.section, section = section, None
                exercises.append(exercise)
            _add(exercise, slot)
    return exercises


def _add(exercise: Exercise, slot: "Slot") -> None:
    name = slot.grade_id
    if slot.role == "test":
        part = name.partition("-")[2]
        exercise.parts[name] = "Checks" if part in ("", "test") else re.sub(r"[-_]", " ", part).capitalize()
        return
    exercise.stubs[name] = slot.released
    if slot.points is not None:
        exercise.written.add(name)
        exercise.parts[name] = "Written answer" if slot.role == "written" else "Marked by your instructor"
