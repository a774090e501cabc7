"""Reads a set as the questions of a paper, and finds those that need a computer."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import TemplateCell, grade_id, role
from helpers.course.assignment.fill import ANSWER, RULE
from helpers.course.assignment.outline import PART, QUESTION, Block, blocks_of, is_prose, references
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.simulate import key_of
from helpers.course.assignment.source import fill_points, read_source
from helpers.course.assignment.template_cells import template_cells_of
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.manual.rubrics import Scheme
from helpers.course.lms.text import squashed
from helpers.questions.question import Question
from helpers.questions.values import Numbers, Value

# The lines of a homework's introduction that make no sense on paper.
ABOUT_THE_NOTEBOOK = re.compile(r"(?m)^.*(next cell|cell of your own|marked automatically|matplotlib).*\n?")
TYPING = re.compile(r"Type numbers .*?\.(?= |\n|$)")


@dataclass
class PaperQuestion:
    """Its texts are Markdown that still has the key's placeholders."""

    number: str
    title: str  # with the number
    before: str  # the text between the last question and this one
    text: str = ""
    answers: list[TemplateCell] = field(default_factory=list)
    points: dict[str, float] = field(default_factory=dict)  # by grade id
    needs_computer: str = ""  # why, if it does

    @property
    def out_of(self) -> float:
        return sum(self.points.values())


def read_paper(course: Course, assignment: str) -> list[PaperQuestion]:
    """Return the set's questions. If some cannot be done on paper, refuse it and name them."""
    read_problem_set(course, assignment)  # It names what is wrong with the notebook or its key.
    questions = _questions(course, assignment)
    if not questions:
        raise CourseError(f"{assignment} has no question to print.")
    if unfit := [f"\n  {each.number}: {each.needs_computer}" for each in questions if each.needs_computer]:
        fit = " ".join(f"{course.short_name(assignment)}:{q.number}" for q in questions if not q.needs_computer)
        advice = f"\nTo print the others, make a set of them: course new NAME --from {fit}" if fit else ""
        raise CourseError(f"These questions of {assignment} cannot be done on paper:{''.join(unfit)}{advice}")
    numbers = [squashed(each.number) for each in questions]
    for each in questions:
        if numbers.count(squashed(each.number)) > 1:
            raise CourseError(f"{assignment} has two questions {each.number}. Give each its own number.")
        schemes = [Scheme(answer.model, answer.role == "answer", course.config).items for answer in each.answers]
        total = sum(max(item.points, 0) for items in schemes for item in items)
        if all(schemes) and not math.isclose(total, each.out_of):
            raise CourseError(f"The mark scheme of {each.number} adds up to {total:g}, not to its {each.out_of:g}.")
    return questions


def _questions(course: Course, assignment: str) -> list[PaperQuestion]:
    """Group the cells into questions. One starts at the last heading above its answer, or else at the text above."""
    notebook, asked = read_source(course, assignment), key_of(course, assignment).questions
    fill_points(notebook.cells)
    templates = template_cells_of(course, course.source / assignment, notebook)
    by_id = {template.grade_id: template for template in templates if template.grade_id}
    for cell, template in zip(notebook.cells, templates, strict=True):
        if is_prose(cell):
            cell.source = RULE.sub("", template.released)  # A task loses its mark scheme.
    questions: list[PaperQuestion] = []
    before, computed = "", set[str]()  # The names and questions that only a running notebook has.
    for block in blocks_of(notebook.cells):
        question, text = None, ""
        for cell in block.cells:
            if is_prose(cell):
                text += f"\n\n{block.text_of(cell)}"
            elif role(cell) == "given" and cell.cell_type == "code":
                computed.update(_variables_of(cell))
            if not (graded := by_id.get(grade_id(cell) or "")):
                continue
            if graded.is_answer or (graded.role == "prose" and graded.points is not None):
                if question is None or (text and question.points):
                    question = _new_question(None if question else block, before, len(questions) + 1)
                    questions.append(question)
                question.answers.append(graded)
                question.text, before, text = question.text + text, "", ""
                if reason := _why_computer(graded, asked.get(graded.grade_id), question.text, block, computed):
                    question.needs_computer = reason
                    computed |= {graded.grade_id, question.number}
            if graded.points is not None and questions:
                questions[-1].points[graded.grade_id] = graded.points
        before += text if question else _heading_of(block) + text
    if questions:
        opening = ABOUT_THE_NOTEBOOK.sub("", questions[0].before)
        questions[0].before = TYPING.sub("Give numbers exactly or to three decimals.", opening)
    return questions


def _heading_of(block: Block) -> str:
    return "\n\n" + block.cells[0].source.partition("\n")[0] if block.level else ""


def _variables_of(cell: NotebookNode) -> Iterator[str]:
    for statement in syntax.statements(cell.source):
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            yield from syntax.binds(statement)


def _new_question(block: Block | None, before: str, place: int) -> PaperQuestion:
    """Start a question, which is numbered by its place unless it opens a block with a number."""
    if block and block.level in (PART, QUESTION):
        number = block.number or str(place)
        return PaperQuestion(number, f"{number}. {block.title}", before)
    return PaperQuestion(str(place), str(place), before + (_heading_of(block) if block else ""))


def _why_computer(cell: TemplateCell, asked: Question | None, text: str, block: Block, computed: set[str]) -> str:
    """Say why this answer, which has this prompt and stands in this block, needs a computer. Else return ""."""
    if cell.role == "answer" and not isinstance(asked, Value):
        return "its answer is code."
    if block.part and "`" in text.split("```")[0]:  # It may mean the data that its part introduces.
        text += f"\n\n{block.part.text}"
    earlier = [asked.follows[0].name] if isinstance(asked, Numbers) and asked.follows else []
    if computed.intersection(earlier + [number for number in references(text) if not number.isdigit()]):
        return "it builds on a question that needs a computer."
    quoted = re.findall(r"[A-Za-z_]\w*", " ".join(re.findall(r"`([^`\n]+)`", text)))
    if names := [name for name in quoted if name in computed or name.startswith("load_")]:
        return f"it uses `{names[0]}`, which only the notebook has."
    if any(map(_must_be_run, [*(block.part.cells if block.part else ()), *block.cells])):
        return "it, or the opening of its part, has a cell that must be run."
    if cell.role == "answer" and not ANSWER.search(cell.model):
        return "its model answer is computed, not `key.answer(…)`."
    return "it asks for a cell of the student's own." if "cell of your own" in text else ""


def _must_be_run(cell: NotebookNode) -> bool:
    is_given = cell.cell_type == "code" and role(cell) == "given"
    return is_given and not (grade_id(cell) or "").startswith(("setup", "hand-in"))
