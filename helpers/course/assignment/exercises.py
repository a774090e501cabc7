"""The questions of an assignment, holding nothing that a student may not see."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from markupsafe import Markup

from helpers.checks.handin_cells import HEADING, grade_id, role
from helpers.course.assignment.student_version import student_version
from helpers.course.folder import Course
from helpers.course.pages import markup

TITLE = re.compile(r"^#[ \t]+(.+)$", re.MULTILINE)
SECTION = re.compile(r"^##[ \t]+(.+)$", re.MULTILINE)


@dataclass
class Passage:
    title: str
    text: str = ""

    @cached_property
    def html(self) -> Markup:
        return markup.prompt(self.text)


@dataclass
class Question(Passage):
    section: Passage | None = None  # set on the first question of each section
    stubs: dict[str, str] = field(default_factory=dict)  # each answer cell as released, by grade id
    parts: dict[str, str] = field(default_factory=dict)  # what to call each cell that earns points, by grade id
    written: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Outline:
    assignment: str
    title: str
    questions: list[Question]


def read_outline(course: Course, assignment: str) -> Outline:
    """Read from the student's version, so no hidden test, solution or mark scheme is ever at hand."""
    cells = student_version(course, assignment).cells
    questions: list[Question] = []
    section, question = None, None
    for cell in cells:
        kind, name = role(cell), grade_id(cell) or ""
        if kind == "given" and cell.cell_type == "markdown":
            before, *headed = HEADING.split(cell.source, maxsplit=1)
            if len(opening := SECTION.split(before, maxsplit=1)) == 3:
                section, question = Passage(opening[1], opening[2]), None
            elif passage := question or section:
                passage.text += f"\n\n{before}"
            if headed:
                question = Question(headed[0], headed[1])
        elif kind != "given":
            question = question or Question(name)
            if not (question.stubs or question.parts):
                question.section, section = section, None
                questions.append(question)
            _add(question, kind, name, cell.source)
    titles = [title for cell in cells if cell.cell_type == "markdown" for title in TITLE.findall(cell.source)]
    return Outline(assignment, titles[0] if titles else assignment, questions)


def _add(question: Question, kind: str, name: str, source: str) -> None:
    if kind == "test":
        part = name.partition("-")[2]
        question.parts[name] = "Checks" if part in ("", "test") else re.sub(r"[-_]", " ", part).capitalize()
        return
    question.stubs[name] = source
    if kind == "written":
        question.written.add(name)
        question.parts[name] = "Written answer"
