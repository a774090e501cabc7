"""Reads a set as the questions of a paper, and finds those that need a computer."""

import ast
import math
import re
from dataclasses import dataclass, field

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import HEADING, SECTION, TemplateCell
from helpers.course.assignment.fill import ANSWER, RULE
from helpers.course.assignment.model import TITLE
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


@dataclass
class PaperQuestion:
    """Its texts are Markdown that still has the key's placeholders."""

    number: str
    title: str  # with the number
    before: str  # the text between the last question and this one
    text: str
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
        advice = f"\nTo print the others, make a set of them: course new exam-NAME --from {fit}" if fit else ""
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
    notebook, asked = read_source(course, assignment), key_of(course, assignment).questions
    fill_points(notebook.cells)
    questions: list[PaperQuestion] = []
    text, part, has_output = "", "", False
    computed: set[str] = set()  # the names and questions that only a running notebook has
    for cell in template_cells_of(course, course.source / assignment, notebook):
        if cell.role == "prose":
            has_output &= not SECTION.search(cell.released)
            text += f"\n\n{RULE.sub('', cell.released)}"
        elif cell.role in ("setup", "given"):
            own = (line for line in syntax.statements(cell.model) if not isinstance(line, ast.Import | ast.ImportFrom))
            computed.update(name for line in own for name in syntax.binds(line))
            has_output |= cell.role == "given"
        if cell.is_answer or (cell.role == "prose" and cell.points is not None):
            if not questions or HEADING.search(text) or SECTION.search(text) or (text and questions[-1].points):
                questions.append(_new_question(text, len(questions) + 1))
            else:
                questions[-1].text += text
            question, text = questions[-1], ""
            question.answers.append(cell)
            part = question.before if SECTION.search(question.before) else part
            # A question that quotes code may mean the data that its part introduces.
            wording = question.text + (SECTION.split(part)[-1] if "`" in question.text.split("```")[0] else "")
            if reason := _why_computer(cell, asked.get(cell.grade_id), wording, computed, has_output):
                question.needs_computer = reason
                computed |= {cell.grade_id, question.number}
        if cell.points is not None and questions:
            questions[-1].points[cell.grade_id] = cell.points
    if questions:
        opening = ABOUT_THE_NOTEBOOK.sub("", questions[0].before)
        questions[0].before = re.sub(
            r"Type numbers .*?\.(?= |\n|$)", "Give numbers exactly or to three decimals.", opening
        )
    return questions


def _new_question(text: str, place: int) -> PaperQuestion:
    """A question starts at the last heading above its answer."""
    heading = max((*HEADING.finditer(text), *SECTION.finditer(text)), key=lambda found: found.start(), default=None)
    if heading is None:
        start = title.end() if (title := TITLE.search(text)) else 0
        return PaperQuestion(str(place), str(place), text[:start], text[start:])
    numbered = re.match(r"(\w{1,3}(?:\.\w{1,2})?)\. ", heading[1])
    number, heading_text = (numbered[1], heading[1]) if numbered else (str(place), f"{place}. {heading[1]}")
    return PaperQuestion(number, heading_text, text[: heading.start()], text[heading.end() :])


def _why_computer(cell: TemplateCell, asked: Question | None, text: str, computed: set[str], has_output: bool) -> str:
    if cell.role == "answer" and not isinstance(asked, Value):
        return "its answer is code."
    earlier = [asked.follows[0].name] if isinstance(asked, Numbers) and asked.follows else []
    if computed.intersection(earlier + re.findall(r"(?<= )\d+[a-z]\b", text)):
        return "it builds on a question that needs a computer."
    quoted = re.findall(r"[A-Za-z_]\w*", " ".join(re.findall(r"`([^`\n]+)`", text)))
    if names := [name for name in quoted if name in computed or name.startswith("load_")]:
        return f"it uses `{names[0]}`, which only the notebook has."
    if has_output:
        return "it stands below a cell that must be run."
    if cell.role == "answer" and not ANSWER.search(cell.model):
        return "its model answer is computed, not `key.answer(…)`."
    return "it asks for a cell of the student's own." if "cell of your own" in text else ""
