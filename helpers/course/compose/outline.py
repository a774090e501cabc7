"""Splits a source notebook into its numbered parts and questions, and finds which questions need which."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from nbformat import NotebookNode

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import grade_id, nbgrader_metadata

NUMBERED = re.compile(r"(?P<level>###?)[ \t]+(?P<number>\d+[a-z]?)\.[ \t]+(?P<title>.*)")
POINTS = re.compile(r"[ \t]*\((\{\{ ?points ?\}\}|[\d.]+ points?)\)[ \t]*$")
# Code, formulas and placeholders match first, so that the 2a of `$2a + 3b$` is no reference.
REFERENCE = re.compile(
    r"(?s)```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$|\{\{.*?\}\}"
    r"|(?<![\w.])(?P<question>\d+[a-z])\b|(?<=\b[Pp]art )(?P<part>\d+)\b"
)


@dataclass(eq=False)
class NumberedBlock:
    """A heading, such as `### 2b. Title`, with the cells under it. A part also has its questions."""

    number: str
    title: str
    cells: list[NotebookNode] = field(default_factory=list)
    questions: "list[NumberedBlock]" = field(default_factory=list)


@dataclass
class Outline:
    """A notebook's cells before the first numbered heading, its parts, and its cells after the last question."""

    opening: list[NotebookNode]
    parts: list[NumberedBlock]
    closing: list[NotebookNode]

    @property
    def questions(self) -> list[NumberedBlock]:
        return [question for part in self.parts for question in part.questions]

    def find(self, number: str) -> list[NumberedBlock]:
        """Return the question that has this number, or the questions of the part that has it."""
        in_part = [question for part in self.parts if part.number == number for question in part.questions]
        return in_part or [question for question in self.questions if question.number == number]

    def needed_by(self, question: NumberedBlock) -> list[NumberedBlock]:
        """Return the earlier questions that this one names by number, or whose variables and functions it uses."""
        earlier = self.questions[: self.questions.index(question)]
        cited = [each for number in references(question.cells) for each in self.find(number)]
        used = names_used(question.cells) - names_defined(question.cells)
        return [each for each in earlier if each in cited or used & _names_left_by(each)]


def outline_of(cells: Iterable[NotebookNode]) -> Outline:
    """Split the cells at `## 2. Title` and `### 2b. Title`. A `##` heading with no number ends the questions."""
    outline = Outline([], [], [])
    current = outline.opening
    for cell in cells:
        is_prose = cell.cell_type == "markdown" and not nbgrader_metadata(cell).get("solution")
        if is_prose and (heading := NUMBERED.match(cell.source)):
            block = NumberedBlock(heading["number"], POINTS.sub("", heading["title"]))
            if heading["level"] == "##":
                outline.parts.append(block)
            else:
                outline.parts = outline.parts or [NumberedBlock("", "Questions")]
                outline.parts[-1].questions.append(block)
            current, outline.closing = block.cells, []
        elif is_prose and outline.parts and cell.source.startswith("## "):
            current = outline.closing
        current.append(cell)
    return outline


def references(cells: Iterable[NotebookNode]) -> list[str]:
    """Return the numbers that the text under the headings cites, as `2b` or as `part 2`."""
    texts = (NUMBERED.sub("", cell.source, count=1) for cell in cells if cell.cell_type == "markdown")
    return [found[0] for text in texts for found in REFERENCE.finditer(text) if found.lastgroup]


def with_references(text: str, replacement: Callable[[str], str]) -> str:
    """Replace each cited number in this Markdown."""
    return REFERENCE.sub(lambda found: replacement(found[0]) if found.lastgroup else found[0], text)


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


def _names_left_by(question: NumberedBlock) -> set[str]:
    """Return the names of its answers and of its given code. A model answer's other variables are not the student's."""
    marks = [(cell, nbgrader_metadata(cell)) for cell in question.cells]
    given = names_defined(cell for cell, mark in marks if not mark.get("solution") and not mark.get("grade"))
    return given | {grade_id(cell) or "" for cell, mark in marks if mark.get("solution")}


def variables_of(code: str) -> set[str]:
    """Return the names that the code assigns or defines. Imports do not count."""
    statements = (each for each in syntax.statements(code) if isinstance(each, ast.Assign | ast.FunctionDef))
    return {name for statement in statements for name in syntax.defines(ast.unparse(statement))}
