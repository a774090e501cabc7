"""Turns a notebook that has run into a result: the autograded notebook and the points."""

import json
import re
from itertools import takewhile
from typing import Any

from helpers.checks.notebook.cells import tested_answers
from helpers.checks.prompt_figures import with_alt_texts
from helpers.course.assignment.model import ProblemSet, TemplateCell, squeezed
from helpers.course.gradebook.graded_work import ADDED, AS_TYPED, FOR_THE_INSTRUCTOR, GradedWork
from helpers.course.submissions.pictures import Illustrated
from helpers.course.submissions.rebuild import Rebuilt, Step, as_released
from helpers.course.submissions.sanitise import Output, safe_attachments, safe_markdown, within_bounds
from helpers.course.submitted import digest

MOST_NOTES = 30


def write_up(
    problem_set: ProblemSet,
    rebuilt: Rebuilt,
    scores: dict[str, float],
    outputs: dict[int, list[Output]],
    typed_id: str = "",
) -> GradedWork:
    cells, prompts = [], problem_set.own_prompts(typed_id)
    for position, step in enumerate(rebuilt.steps):
        if step.template and step.template.grade_id in prompts:
            own = with_alt_texts(prompts[step.template.grade_id])
            cells.append({"id": step.template.cell["id"], "cell_type": "markdown", "metadata": {}, "source": own})
        else:
            cells.append(_cell(rebuilt, position, outputs.get(position)))
        if step.template and step.template.role == "written":
            cells.append(_aside(f"mark-scheme-{position}", step.template.model))
    notes, review_flags = (tuple(dict.fromkeys(each))[:MOST_NOTES] for each in (rebuilt.notes, rebuilt.review_flags))
    if notes or review_flags:
        lines = [
            re.sub(r"([^\w ])", lambda sign: f"&#{ord(sign[0])};", note.replace("\\", "/"))
            for note in review_flags + notes
        ]
        cells.insert(0, _aside("grading-notes", "\n".join(["**From the grader**\n", *(f"- {line}" for line in lines)])))
    graded = [(step, step.template) for step in rebuilt.steps if step.template and step.template.points is not None]
    return GradedWork(
        notebook=as_json(cells, problem_set),
        scores={template.grade_id: _points(step, template, scores) for step, template in graded},
        answers=_answers(rebuilt.steps),
        blank=frozenset(step.template.grade_id for step in rebuilt.steps if step.template and step.is_blank),
        typed_id=typed_id,
        notes=notes,
        review_flags=review_flags,
    )


def unanswered(problem_set: ProblemSet, review_flags: list[str]) -> GradedWork:
    """Return the result for the notebook as it was released, with nothing run."""
    return write_up(problem_set, Rebuilt(as_released(problem_set), review_flags=review_flags), {}, {})


def as_json(cells: list[dict[str, Any]], problem_set: ProblemSet) -> str:
    notebook = {"cells": cells, "metadata": problem_set.metadata, "nbformat": 4, "nbformat_minor": 5}
    # `indent` would put Python's encoder in place of the quick one.
    return json.dumps(notebook, separators=(",\n", ": "), sort_keys=True, ensure_ascii=False) + "\n"


def _points(step: Step, template: TemplateCell, scores: dict[str, float]) -> float | None:
    if template.role == "test":
        return scores.get(template.grade_id, 0.0)
    return 0.0 if step.is_blank else None


def _cell(rebuilt: Rebuilt, position: int, outputs: list[Output] | None) -> dict[str, Any]:
    step = rebuilt.steps[position]
    cell: dict[str, Any] = dict(step.template.cell) if step.template else {"id": f"{ADDED}-{position}", "metadata": {}}
    if step.cell.kind == "code":
        count = None if outputs is None else position + 1
        return cell | {
            "cell_type": "code",
            "source": step.cell.text,
            "outputs": outputs or [],
            "execution_count": count,
        }
    if not step.is_students:
        return cell | {"source": step.cell.text}
    shown = Illustrated(step.cell.text, step.cell.attachments, rebuilt.files)
    rebuilt.notes += shown.notes
    # A raw cell would reach Formgrader's page untouched, so it becomes markdown too.
    cell |= {"cell_type": "markdown", "source": safe_markdown(shown.text, shown.attachments)}
    if cell["source"] != (typed := within_bounds(shown.text)):
        cell["metadata"] = {**(step.template.cell["metadata"] if step.template else {}), AS_TYPED: typed}
    return cell | ({"attachments": shown.attachments} if shown.attachments else {})


def _aside(cell_id: str, text: str) -> dict[str, Any]:
    return {"id": cell_id, "cell_type": "markdown", "metadata": {"tags": [FOR_THE_INSTRUCTOR]}, "source": text}


def _answers(steps: list[Step]) -> dict[str, str]:
    """Return a digest of each answer, by grade id. A test has the digest of the answer that it is about."""
    answers = {}
    for place, step in enumerate(steps):
        is_answer = step.role in ("answer", "written")
        text = squeezed(step.cell.text) if step.role == "written" else step.cell.text.strip()
        own = [text, safe_attachments(step.cell.attachments)] if is_answer and not step.is_blank else ""
        if step.template and step.template.points is not None and step.role != "test":  # A person marks it.
            added = _added_around(steps, place)
            answers[step.grade_id] = digest([own, added] if added else own)
        elif is_answer:
            answers[step.grade_id] = digest(own)
    tests = tested_answers(step.template for step in steps)
    return answers | {test: answers[answer.grade_id] if answer else "" for test, answer in tests.items()}


def _added_around(steps: list[Step], place: int) -> list[object]:
    """Return the cells that the student added below an answer, a task or a prompt, which the marker reads too."""
    above, below = (
        list(takewhile(lambda step: not step.template, side)) for side in (steps[:place][::-1], steps[place + 1 :])
    )
    if place > len(above) and steps[place - len(above) - 1].role in ("answer", "written"):
        above = []
    return [
        (squeezed(step.cell.text), safe_attachments(step.cell.attachments))
        for step in above + below
        if step.cell.text.strip()
    ]
