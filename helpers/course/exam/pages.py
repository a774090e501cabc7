"""Writes one version of a paper, and its key, as Markdown with calls of the functions in layout.typ."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from traitlets.config import Config

from helpers.checks.check_data import PLACEHOLDER
from helpers.checks.notebook.cells import TemplateCell
from helpers.course.assignment.solutions import as_list
from helpers.course.assignment.source import in_points
from helpers.course.exam.paper import PaperQuestion
from helpers.course.exam.pdf import call
from helpers.course.gradebook.manual.rubrics import Scheme
from helpers.questions.typeset import tex
from helpers.questions.values import Choice, Numbers, Value

FORM_OF_ANSWER = re.compile(r"= \.\.\.\s+# (.*)")


def question_page(question: PaperQuestion, asked: dict[str, Any], values: dict[str, Any]) -> str:
    """Return the question as students see it, with room to answer."""
    share = question.out_of / len(question.answers)
    rooms = "".join(_room(cell, asked.get(cell.grade_id), share) for cell in question.answers)
    body = _heading(question) + question.text + rooms
    return _filled(question.before + call("question", body, number=question.number), values)


def key_page(question: PaperQuestion, asked: dict[str, Any], values: dict[str, Any], config: Config) -> str:
    """Return the question with all that its marker needs."""
    parts = [part for cell in question.answers for part in _solution(cell, asked.get(cell.grade_id), config)]
    body = _heading(question) + question.text + call("solution", "\n\n".join(parts))
    return _filled(question.before + call("question", body, breakable=True), values)


def _heading(question: PaperQuestion) -> str:
    return f"### {question.title} `#h(1fr)`{{=typst}} ({in_points(question.out_of)})\n\n"


def _filled(text: str, values: dict[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda found: tex(values.get(found[1], found[0])), text)


def _room(cell: TemplateCell, asked: Value | None, points: float) -> str:
    if asked is None:
        return call("lines", points=points)
    if isinstance(asked, Choice):
        return call("answer", "one letter")
    found = FORM_OF_ANSWER.search(cell.released)
    form = re.sub(r"[][]", "", found[1]) if found and "[[" not in found[1] else ""
    rows, columns = np.atleast_2d(asked.right).shape
    working = points if isinstance(asked, Numbers) else 0
    return call("answer", form, points=working, rows=rows, columns=columns)


def _solution(cell: TemplateCell, asked: Value | None, config: Config) -> Iterator[str]:
    scheme = Scheme(cell.model, cell.role == "answer", config)
    if asked is None:
        yield f"**Model answer.** {scheme.model}" if cell.is_answer else ""
    else:
        yield f"**Answer: {_shown(asked, asked.right)}**{_leeway(asked)}"
        yield as_list(asked.working)
    items = [f"- **{in_points(item.points)}:** {item.text}" for item in scheme.items]
    yield "\n".join(items) or ("All points or none." if asked and not scheme.guidance else "")
    yield scheme.guidance
    if asked is not None:
        wrong = [(_shown(asked, mistake.answer), mistake.hint) for mistake in asked.mistakes]
        yield _table("Known wrong answer", "Its cause", sorted(wrong) if isinstance(asked, Choice) else wrong)
    if isinstance(asked, Numbers) and asked.follows:
        yield _follow_through(asked, *asked.follows)


def _follow_through(asked: Numbers, earlier: Numbers, step: Any) -> str:
    """List what the right method makes of each known mistake in the earlier answer."""
    rows = []
    for wrong in (np.asarray(mistake.answer, float) for mistake in earlier.mistakes):
        with suppress(ArithmeticError, ValueError), np.errstate(all="ignore"):  # Some mistakes lead nowhere.
            if wrong.shape == earlier.right.shape and np.isfinite(result := step(wrong)).all():
                rows.append((_shown(earlier, wrong), _shown(asked, result)))
    rule = f"**A mistake costs once.** The right method on the student's own {earlier.what} earns every point here."
    return f"{rule}\n\n{_table('Their earlier answer', 'What follows from it', rows)}"


def _shown(asked: Value, value: Any) -> str:
    if isinstance(asked, Numbers):
        return f"${tex(np.round(np.asarray(value, float), max(3, 1 - int(np.log10(asked.within)))))}$"
    return ", ".join(map(str, np.ravel(value)))


def _leeway(asked: Value) -> str:
    return f" (to within {tex(asked.within)}{'; either sign' * asked.signs})" if isinstance(asked, Numbers) else ""


def _table(left: str, right: str, rows: list[tuple[str, str]]) -> str:
    lines = [(left, right), (":--", ":--"), *rows] if rows else []
    return "\n".join("| " + " | ".join(" ".join(c.split()).replace("|", r"\|") for c in line) + " |" for line in lines)
