"""The check under each answer, from what was recorded when the problem set was released."""

import sys
from collections.abc import Callable
from types import TracebackType
from typing import Any, Self

from helpers.checks.check import Check
from helpers.checks.check_data import check_data
from helpers.checks.examples import read_form, try_examples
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
        try:
            answer = self.notebook[self.name]
        except KeyError:
            raise Unanswered(
                f"`{self.name}` is not defined. Run its cell, mend it if it fails, and check again."
            ) from None
        self.without(self.name, *self.question["ban"])
        if attempt := ON_EXAMPLES.get(self.question["kind"]):
            self.note = attempt(self.question["record"], answer, self.part) or ""
            return answer
        self.outdated |= deprecations_behind(self.name)
        return read_form(self.question["record"], answer)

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

    >>> check_answer("principal_components", "loadings")  # doctest: +SKIP
    ✓ 3b (loadings) is right on the public examples. Hidden tests try other inputs when you hand in.
    """
    with AnswerCheck(name, part, sys._getframe(1).f_globals):
        pass


def check_form(name: str) -> AnswerCheck:
    """Check the answer called `name` as `check_answer` does, and open a block for checks of your own.

    Check there only what any right answer must satisfy, since students can read it.

    >>> with check_form("share") as check:  # doctest: +SKIP
    ...     check.that(0 <= check.answer <= 1, "A share lies between 0 and 1.")
    """
    return AnswerCheck(name, None, sys._getframe(1).f_globals)
