"""The checks that test cells are written with."""

import builtins
import copy
import io
import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from types import TracebackType
from typing import Any, Self

import numpy as np

from helpers.checks.bans import refuse_banned
from helpers.checks.diagnosis.relations import difference
from helpers.checks.executed_code import has_empty_body, prints
from helpers.checks.failures import CheckFailed, KnownMistake, Unanswered
from helpers.checks.figures.reading import Drawing
from helpers.checks.libraries import deprecation, mention_other_versions
from helpers.checks.numbers import agree, align_signs, as_numbers, brief


class Check:
    """A group of checks on one answer. The first to fail stops the cell with a sentence and a place to read.

    with Check(2, "Variance explained") as check:
        check.close(check.call(shares, [6, 2]), [0.75, 0.25], "shares")
    """

    visible = True

    def __init__(self, lecture: int, section: str) -> None:
        self.see = (lecture, section)
        self.passed: tuple[Any, ...] = ()  # The arguments of the last call, as the function left them.
        self.outdated: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None:
            if self.visible:
                self.warn_of_outdated_code()
                print(self.success())
                mention_other_versions()
        elif isinstance(error, CheckFailed):
            if not isinstance(error, Unanswered):
                error.see = error.see or self.see
        elif isinstance(error, NameError):
            raise CheckFailed(f"`{error.name}` is not defined. Run the cells above, and mend any that fails.") from None
        elif isinstance(error, Exception):
            raise CheckFailed("Your answer does not have the form that the question asks for.", self.see) from error

    def success(self) -> str:
        return "✓ The visible checks pass. Hidden tests follow when you hand in."

    def that(self, condition: Any, sentence: str) -> None:
        """Fail with this sentence unless the condition holds."""
        if not condition:
            raise CheckFailed(sentence)

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """What the student's function returns for copies of these arguments."""
        if function is ...:
            raise Unanswered
        self.that(callable(function), f"The answer should be a function, but it is {brief(function)}.")
        name = getattr(function, "__name__", "your function")
        self.passed = copy.deepcopy(args)
        try:
            # nbgrader fails a test that writes to stderr, and printing would show the hidden inputs.
            with (
                warnings.catch_warnings(record=True, action="always") as raised,
                redirect_stderr(io.StringIO()),
                nullcontext() if self.visible else redirect_stdout(io.StringIO()),
            ):
                result = function(*self.passed)
        except CheckFailed:
            raise
        except NotImplementedError:
            raise Unanswered from None
        except (Exception, SystemExit) as error:
            raise CheckFailed(f"`{name}` stopped with {self._in_words(error)}.") from error
        for each in raised or ():
            self.outdated |= deprecation(each.message, each.category, each.filename)
        if result is None and not has_empty_body(name):
            if prints(name):
                sentence = f"`{name}` prints, but returns nothing. `print` only shows a result: `return` it."
                raise KnownMistake(sentence, mistake="printed_not_returned")
            raise KnownMistake(f"`{name}` returns nothing. Is a `return` missing?", mistake="nothing_returned")
        if result is None or result is ...:
            raise Unanswered
        return result

    def _in_words(self, error: BaseException) -> str:
        if not self.visible:
            return built_in_name(error)
        return f"{type(error).__name__}: {' '.join(str(error).split())[:200].rstrip('.')}"

    def warn_of_outdated_code(self) -> None:
        """Tell the student what worked here, but may not with the grader's versions of the libraries."""
        for warning in sorted(self.outdated):
            print(f"⚠ This works here, but a newer library may refuse it. Mend it before you hand in: {warning}")

    def unpack(self, result: Any, *names: str) -> tuple[Any, ...]:
        """The several things that a function returns, in this order, whatever holds them."""
        things = contents(result, names)
        self.that(len(things) == len(names), f"Your function should return {len(names)} things: {returning(names)}.")
        return things

    def numbers(self, value: Any, what: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
        """The answer as an array of floats, of this shape."""
        return as_numbers(value, what, shape)

    def close(self, got: Any, expected: Any, what: str, *, signs: bool = False, within: float | None = None) -> None:
        """Compare numbers. With `signs`, a vector or each column of a matrix may point the other way."""
        expected = np.asarray(expected, float)
        given = as_numbers(got, what, expected.shape)
        aligned = align_signs(given, expected) if signs else given
        if agree(aligned, expected, within):
            return
        failure = difference(aligned, expected, what, within)
        if self.visible and expected.size <= 9:
            failure.sentence += f" On this example it should be {brief(expected)}; yours is {brief(given)}."
        raise failure

    def choice(self, answer: Any, options: str) -> str:
        """The chosen letter in lower case. "B", "(b)" and ["b"] are all understood."""
        if answer is ... or (isinstance(answer, str) and not answer.strip(". ")):
            raise Unanswered
        typed = " ".join(map(str, answer)) if isinstance(answer, list | tuple | set) else answer
        letter = re.sub(r"[\W_]", "", typed.lower()) if isinstance(typed, str) else ""
        self.that(
            letter in list(options),
            f"Answer with one of the letters {', '.join(options)}, in quotes; you have {brief(answer)}.",
        )
        return letter

    def labels(self, answer: Any, what: str, count: int = 1) -> list[str]:
        """Names given as text, in lower case, with dots and underscores read as spaces."""
        answer = list(answer.values()) if isinstance(answer, dict) else answer
        if answer is ... or (isinstance(answer, list | tuple) and any(each is ... for each in answer)):
            raise Unanswered
        given = _names_in(answer, count) if isinstance(answer, str) else [*answer] if np.iterable(answer) else [answer]
        self.that(
            len(given) == count and all(isinstance(each, str) for each in given),
            f"Give the {what} as {'one name' if count == 1 else f'a list of {count} names, each'} in quotes; "
            f"you have {brief(answer)}.",
        )
        return [" ".join(re.sub(r"[._]", " ", each).casefold().split()) for each in given]

    def drawing(self, result: Any) -> Drawing:
        """What the returned Axes shows."""
        return result if isinstance(result, Drawing) else Drawing(result)

    def without(self, name: str, *banned: str) -> None:
        """Refuse the answer called `name` if it is built on one of these functions or packages."""
        refuse_banned(name, banned)


def built_in_name(error: BaseException) -> str:
    """All that may be said of an error on a hidden input: its text, or a name of its own, could spell that out."""
    return next(kind.__name__ for kind in type(error).__mro__ if getattr(builtins, kind.__name__, None) is kind)


def contents(result: Any, names: Sequence[str]) -> tuple[Any, ...]:
    """What a container of results holds: by these names if it has them all, or else in its own order."""
    if getattr(result, "ndim", None) == 2 and hasattr(result, "iloc") and 1 in result.shape:
        result = result.squeeze(axis=result.shape.index(1))
    if hasattr(result, "items"):
        named = {str(key).casefold(): value for key, value in result.items()}
        if all(name.casefold() in named for name in names):
            return tuple(named[name.casefold()] for name in names)
        return (result,) if getattr(result, "ndim", 1) > 1 else tuple(value for _, value in result.items())
    return tuple(result) if isinstance(result, tuple | list) or getattr(result, "ndim", 0) > 0 else (result,)


def returning(names: Sequence[str]) -> str:
    return f"`return {', '.join(names)}`"


def _names_in(text: str, count: int) -> list[str]:
    """Several names typed as one text: "a, b", "a b" or, for single letters, "ab"."""
    readings = (text.split(","), text.split(), list(text.strip()))
    return next((names for names in readings if len(names) == count), readings[0])
