"""A practice notebook's commands. They draw from prepared questions, whose numbers no problem set has."""

import random
import sys
from typing import Any

import numpy as np

from helpers.checks.check import Check
from helpers.checks.check_data import check_data
from helpers.checks.diagnosis.values import NumbersDiagnosis, equals
from helpers.checks.failures import CheckFailed, Mistake, Unanswered
from helpers.checks.numbers import in_order
from helpers.checks.prompt_figures import with_pictures

NOT_DRAWN = "There is no question to mark yet. Run the cell with `new_question` above this one."

_unseen: dict[str, list[int]] = {}
# By the name that it defines, each question as it was last drawn.
_drawn: dict[str, dict[str, Any]] = {}


def new_question(kind: str, number: int | None = None) -> None:
    """Show a question of this kind with fresh numbers. With its `number`, an earlier one comes back."""
    sheet = check_data()
    if kind not in sheet.practice:
        raise CheckFailed(f"There is no kind called {kind!r} here. There is {', '.join(map(repr, sheet.practice))}.")
    variants = sheet.practice[kind]
    numbers = range(1, len(variants) + 1)
    if number is None:
        _unseen[kind] = _unseen.get(kind) or random.SystemRandom().sample(numbers, len(numbers))
        number = _unseen[kind].pop()
    if number not in numbers:
        raise CheckFailed(f"The questions of this kind have the numbers 1 to {len(variants)}.")
    variant = variants[int(number) - 1]
    sheet.values.update({name: [value] for name, value in variant["values"].items()})
    _drawn.update(variant["questions"])
    _show(f'{variant["prompt"]}\n\n*To come back to these numbers, run `new_question("{kind}", {number})`.*')


def mark(name: str) -> None:
    """Say whether the answer called `name` is right, and offer the solution."""
    if name not in _drawn:
        raise CheckFailed(NOT_DRAWN)
    question, notebook = _drawn[name], sys._getframe(1).f_globals
    try:
        check_practice(name, notebook)
        verdict = f"**✓ {question['number']} is right.**"
    except Unanswered:
        verdict = f"**{question['number']} is not answered yet.** Put your answer in place of the dots."
    except CheckFailed as failure:
        verdict = f"**✗ {question['number']} is not right yet.** {_as_text(str(failure))}"
    is_turned = _earlier_sign(question, notebook) == -1
    steps = is_turned and question.get("turned_steps") or question["steps"]
    _show(f"{verdict}\n\n{_folded(steps)}")


def check_practice(name: str, notebook: dict[str, Any]) -> None:
    """Raise CheckFailed unless the notebook's answer to the drawn question is right."""
    question = _drawn[name]
    answer = in_order(notebook.get(name, ...), question.get("entries", ()))
    accepted = _accepted(question, notebook)
    if any(equals(answer, right, question["within"], question["signs"]) for right in accepted):
        return
    mistakes = [
        Mistake(each["name"], each["answer"], each["hint"], tuple(each["see"])) for each in question["mistakes"]
    ]
    diagnosis = NumbersDiagnosis(name, question["what"], accepted, mistakes, question["within"], question["signs"])
    with Check(*question["see"]):
        raise diagnosis.failure(answer, question["signs"] or len(question["accepted"]) > 1)


def _accepted(question: dict[str, Any], notebook: dict[str, Any]) -> list[np.ndarray]:
    """Where an earlier answer may have either sign, the sign that the student gave it binds them."""
    accepted = [np.array(each) for each in question["accepted"]]
    return {1: accepted[:1], -1: accepted[1:], 0: accepted}[_earlier_sign(question, notebook)]


def _earlier_sign(question: dict[str, Any], notebook: dict[str, Any]) -> int:
    """1 if the earlier answer has the key's sign, -1 if it has the other, and 0 if it is wrong or has no free sign."""
    if len(question["accepted"]) > 1 and (before := _drawn.get(question["follows"])):
        for sign in (1, -1):
            turned = sign * np.array(before["accepted"][0])
            if equals(notebook.get(question["follows"]), turned, before["within"], signs=False):
                return sign
    return 0


def _folded(steps: list[str]) -> str:
    """Each step opens inside the one before, so that a reader can stop as soon as they see the way."""
    text = ""
    for number, step in reversed(list(enumerate(steps, start=1))):
        label = f"Show the solution, step {number} of {len(steps)}" if len(steps) > 1 else "Show the solution"
        text = f"<details><summary>{label}</summary>\n\n{step}\n\n{text}</details>\n"
    return text


def _as_text(sentence: str) -> str:
    """A hint is plain text but for its `code`, and may quote what the student typed."""
    pieces = sentence.split("`")
    pieces[::2] = ["".join(f"&#{ord(c)};" if c in "<>&*_[]$\\" else c for c in piece) for piece in pieces[::2]]
    return "`".join(pieces)


def _show(text: str) -> None:
    from IPython.display import Markdown, display

    display(Markdown(with_pictures(text)))
