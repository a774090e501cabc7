"""Which questions are taken: those in the list, and the earlier ones that they need."""

import re
from collections.abc import Iterable
from functools import cached_property

from nbformat import NotebookNode

from helpers.checks.check_data import PLACEHOLDER
from helpers.checks.notebook.cells import grade_id, nbgrader_metadata
from helpers.course.assignment.fill import GIVEN, using_key
from helpers.course.assignment.source import read_notebook
from helpers.course.compose.outline import NumberedBlock, outline_of
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.questions.key_files import has_key
from helpers.questions.keys import Key


class SourceSet:
    """A set from which questions are taken."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment, self.name = course, assignment, course.short_name(assignment)
        self.notebook = read_notebook(course.source_notebook(assignment))
        self.outline = outline_of(self.notebook.cells)
        self.chosen: set[NumberedBlock] = set()

    @cached_property
    def key(self) -> Key:
        if not has_key(folder := self.course.source / self.assignment):
            return Key({})
        with using_key(folder) as key:
            return key

    @property
    def title(self) -> str:
        """Return the title without its `Problem set 2:`."""
        found = re.match(r"# (?:Problem set \d+: )?(.+)", self.notebook.cells[0].source)
        return found[1] if found else self.assignment

    @property
    def advice(self) -> list[str]:
        """Return the lines of the list under the title."""
        prose = "\n".join(cell.source for cell in self.outline.opening if cell.cell_type == "markdown")
        return re.findall(r"(?m)^- .*", prose)

    def kind_of(self, question: NumberedBlock) -> str:
        """Return what the answer is, such as `numbers`, `plot` or `written`."""
        asked, answers = (
            self.key.questions,
            [cell for cell in question.cells if nbgrader_metadata(cell).get("solution")],
        )
        kinds = (
            type(asked[name]).__name__.lower() if name in asked else "code" if cell.cell_type == "code" else "written"
            for cell in answers
            for name in [grade_id(cell) or ""]
        )
        return ", ".join(dict.fromkeys(kinds))


def choose(course: Course, selection: Iterable[str]) -> list[SourceSet]:
    sources: dict[str, SourceSet] = {}
    for item in (word.strip(",;") for text in selection for word in text.split()):
        typed, colon, numbers = item.partition(":")
        [assignment] = course.assignments([typed], exams=True)
        source = sources[assignment] = sources.get(assignment) or SourceSet(course, assignment)
        if not (questions := source.outline.questions):
            raise CourseError(f"{assignment} has no numbered questions. A heading should look like `### 1a. Title`.")
        for number in numbers.lower().split(",") if colon else ():
            if not number or not source.outline.find(number):
                known = ", ".join(question.number for question in questions)
                raise CourseError(f"{source.name} has no part or question {number!r}. It has {known}.")
            source.chosen.update(source.outline.find(number))
        source.chosen.update(() if colon else questions)
    if not sources:
        raise CourseError("Name at least one part or question, as in `--from ps2:1 ps3:1b`.")
    return list(sources.values())


def add_needed(source: SourceSet) -> list[str]:
    """Choose the questions that the chosen ones need, and return a sentence on each."""
    notes = []
    for question in reversed(source.outline.questions):
        for needed in source.outline.needed_by(question) if question in source.chosen else ():
            if needed not in source.chosen:
                source.chosen.add(needed)
                notes.append(f"{source.name}:{needed.number} comes too, as {source.name}:{question.number} needs it.")
    return notes


def key_names(cells: list[NotebookNode]) -> set[str]:
    """Return the questions and the values that these cells may take from a key."""
    text = "\n".join(cell.source for cell in cells)
    names = {*PLACEHOLDER.findall(text), *GIVEN.findall(text), *re.findall(r"\bkey\.(\w+)", text)}
    return names | {grade_id(cell) or "" for cell in cells}
