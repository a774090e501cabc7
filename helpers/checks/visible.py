"""The check under each answer, from what was recorded when the problem set was released."""

import sys
from collections.abc import Callable
from types import TracebackType
from typing import Any, Self

from helpers.checks.check import Check
from helpers.checks.check_data import check_data
from helpers.checks.diagnosis.values import CARET
from helpers.checks.examples import try_examples
from helpers.checks.executed_code import has_caret_for_power
from helpers.checks.failures import CheckFailed, Unanswered
from helpers.checks.figures.examples import try_figure
from helpers.checks.libraries import deprecations_behind

ON_EXAMPLES: dict[str, Callable[..., str | None]] = {"function": try_examples, "plot": try_figure}
PASSED = "✓ {number} is right on the public examples. Hidden tests try other inputs when you hand in."
FORM_ONLY = "{number} has the right form. Whether it is right is not checked until you hand in."
PRACTISE = "To try your method on other numbers, and be told at once, open {practice}."


class AnswerCheck(Check):
    """The question's rule, then its public examples or, for a value, its form. A block may add checks of `answer`."""

    def __init__(self, name: str, part: str | None, notebook: dict[str, Any]) -> None:
        self.name, self.part, self.notebook = name, part, notebook
        self.note = ""
        if name not in check_data().questions:
            raise CheckFailed(f"The set-up that ran last has no question `{name}`. Run this notebook's from the top.")
        self.question = check_data().questions[name]
        super().__init__(*self.question["see"])

    def __enter__(self) -> Self:
        try:
            self.answer = self._checked()
        except Exception as error:
            self.__exit__(type(error), error, None)
            raise
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, CheckFailed) and not isinstance(error, Unanswered):
            error.advice = self._practice
        super().__exit__(kind, error, traceback)

    @property
    def _practice(self) -> str:
        return PRACTISE.format(**self.question) if "practice" in self.question else ""

    def _checked(self) -> Any:
        record = self.question["record"]
        try:
            answer = self.notebook[self.name]  # In grading this fetches it from the sandbox, which `in` would not.
        except KeyError:
            sentence = f"`{self.name}` is not defined. Run its cell, mend it if it fails, and check again."
            raise Unanswered(sentence) from None
        self.without(self.name, *self.question["ban"])
        if attempt := ON_EXAMPLES.get(self.question["kind"]):
            self.note = attempt(record, answer, self.part) or ""
            return answer
        self.outdated |= deprecations_behind(self.name)
        if has_caret_for_power(self.name):
            print(f"⚠ {CARET}")
        if record["kind"] == "choice":
            return self.choice(answer, record["options"])
        if record["kind"] == "labels":
            return self.labels(answer, record["what"], record["count"])
        return self.numbers(answer, record["what"], tuple(record["shape"]))

    def success(self) -> str:
        number = self.question["number"] + (f" ({self.part})" if self.part else "")
        if self.note:
            return f"{number}: {self.note}"
        verdict = PASSED if self.question["kind"] in ON_EXAMPLES else FORM_ONLY
        return f"{verdict.format(number=number)}\n{self._practice}".strip()


def check_answer(name: str, part: str | None = None) -> None:
    """Check an answer in the calling notebook: a function on its public examples, and a value for its form.

    Args:
        name: The name that the answer defines.
        part: One part of a function or plot question. Without it, all are checked.

    In problem set 2, after its set-up cells:

    >>> diagonal_variance = 1000
    >>> check_answer("diagonal_variance")
    1a has the right form. Whether it is right is not checked until you hand in...
    >>> def variance_along(X, direction):
    ...     return X.var()
    >>> check_answer("variance_along")
    Traceback (most recent call last):
    helpers.checks.failures.CheckFailed: Your result for the variance is not right on a public example...
    """
    with AnswerCheck(name, part, sys._getframe(1).f_globals):
        pass


def check_form(name: str) -> AnswerCheck:
    """Check the answer called `name` as `check_answer` does, and open a block for checks of your own.

    Check there only what any right answer must satisfy, since students can read it. In problem set 2:

    >>> diagonal_variance = -2.5
    >>> with check_form("diagonal_variance") as check:
    ...     check.that(check.answer >= 0, "A variance is never negative.")
    Traceback (most recent call last):
    helpers.checks.failures.CheckFailed: A variance is never negative. See lecture 2, ...
    """
    return AnswerCheck(name, None, sys._getframe(1).f_globals)
