"""Which questions are taken: those in the list, and the earlier ones that they need."""

import ast
import re
from collections.abc import Iterable
from functools import cached_property

from nbformat import NotebookNode

from helpers.checks.check_data import PLACEHOLDER
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import grade_id, nbgrader_metadata
from helpers.course.assignment.fill import GIVEN, using_key
from helpers.course.assignment.model import title_in, topic_of
from helpers.course.assignment.outline import PART, QUESTION, Block, blocks_of, is_prose, references
from helpers.course.assignment.source import read_notebook
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.questions.key_files import has_key
from helpers.questions.keys import Key


class Outline:
    """A notebook's numbered parts and questions, and the cells before the first and after the last of them."""

    def __init__(self, cells: Iterable[NotebookNode]) -> None:
        self.opening: list[NotebookNode] = []
        self.closing: list[NotebookNode] = []
        self.parts: dict[Block, list[Block]] = {}
        current, part = self.opening, Block(PART, title="Questions")
        for block in blocks_of(cells):
            if block.level in (PART, QUESTION) and re.fullmatch(r"\d+[a-z]?", block.number):
                part = block if block.level == PART else part
                questions = self.parts.setdefault(part, [])
                if block is not part:
                    questions.append(block)
                current, self.closing = block.cells, []
                continue
            if block.level == PART and self.parts:  # A part with no number ends the questions.
                current = self.closing
            current += block.cells
        self.questions = [question for questions in self.parts.values() for question in questions]

    def find(self, number: str) -> list[Block]:
        """Return the question that has this number, or the questions of the part that has it."""
        in_part = [each for part, questions in self.parts.items() if part.number == number for each in questions]
        return in_part or [question for question in self.questions if question.number == number]

    def needed_by(self, question: Block) -> list[Block]:
        """Return the earlier questions that this one names by number, or whose variables and functions it uses."""
        earlier = self.questions[: self.questions.index(question)]
        text = "\n\n".join(question.text_of(cell) for cell in question.cells if cell.cell_type == "markdown")
        cited = [each for number in references(text) for each in self.find(number)]
        used = names_used(question.cells) - names_defined(question.cells)
        return [each for each in earlier if each in cited or used & _names_left_by(each)]


class SourceSet:
    """A set from which questions are taken."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment, self.name = course, assignment, course.short_name(assignment)
        self.notebook = read_notebook(course.source_notebook(assignment))
        self.outline = Outline(self.notebook.cells)
        self.chosen: set[Block] = set()

    @cached_property
    def key(self) -> Key:
        if not has_key(folder := self.course.source / self.assignment):
            return Key({})
        with using_key(folder) as key:
            return key

    @property
    def title(self) -> str:
        return topic_of(title_in(cell.source for cell in self.outline.opening if is_prose(cell))) or self.assignment

    @property
    def advice(self) -> list[str]:
        """Return the lines of the list under the title."""
        prose = "\n".join(cell.source for cell in self.outline.opening if cell.cell_type == "markdown")
        return re.findall(r"(?m)^- .*", prose)

    def kind_of(self, question: Block) -> str:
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


def names_defined(cells: Iterable[NotebookNode]) -> set[str]:
    return {name for cell in cells if cell.cell_type == "code" for name in syntax.defines(cell.source)}


def names_used(cells: Iterable[NotebookNode]) -> set[str]:
    """Return the names that the code reads, and those that the text quotes as code."""
    names: set[str] = set()
    for cell in cells:
        if cell.cell_type == "code":
            names |= syntax.reads(cell.source)
        else:
            names.update(re.findall(r"(?<![\w.])\w+", " ".join(re.findall(r"(?s)```.*?```|`[^`\n]*`", cell.source))))
    return names


def _names_left_by(question: Block) -> set[str]:
    """Return the names of its answers and of its given code. A model answer's other variables are not the student's."""
    marks = [(cell, nbgrader_metadata(cell)) for cell in question.cells]
    given = names_defined(cell for cell, mark in marks if not mark.get("solution") and not mark.get("grade"))
    return given | {grade_id(cell) or "" for cell, mark in marks if mark.get("solution")}


def variables_of(code: str) -> set[str]:
    """Return the names that the code assigns or defines. Imports do not count."""
    statements = (each for each in syntax.statements(code) if isinstance(each, ast.Assign | ast.FunctionDef))
    return {name for statement in statements for name in syntax.defines(ast.unparse(statement))}
