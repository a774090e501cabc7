"""The checks that test cells are written with, and the calls that they make to a student's function."""

import builtins
import copy
import io
import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from itertools import combinations
from types import TracebackType
from typing import Any, Self

import numpy as np

from helpers.checks.bans import refuse_banned
from helpers.checks.diagnosis.relations import difference
from helpers.checks.executed_code import has_empty_body, prints
from helpers.checks.failures import CheckFailed, KnownMistake, Unanswered
from helpers.checks.figures.reading import Drawing
from helpers.checks.libraries import deprecation, mention_other_versions
from helpers.checks.numbers import agree, align_signs, as_numbers, brief, numbers_in

Outcome = tuple[Any, ...] | CheckFailed
"""A value for each result, None for one that is missing; or the failure that came instead."""


class Check:
    """A group of checks on one answer. The first to fail stops the cell with a sentence and a place to read.

    Args:
        lecture: The number of the lecture that teaches this.
        section: The title of its section.

    >>> with Check(2, "Variance explained") as check:
    ...     check.close([0.75, 0.25], [6 / 8, 2 / 8], "shares")
    ✓ The visible checks pass. Hidden tests follow when you hand in.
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
        """Return the sentence that is printed when every check has passed."""
        return "✓ The visible checks pass. Hidden tests follow when you hand in."

    def that(self, condition: Any, sentence: str) -> None:
        """Fail with `sentence` unless `condition` is true.

        >>> Check(2, "Variance explained").that(1.2 <= 1, "A share is at most 1.")
        Traceback (most recent call last):
        helpers.checks.failures.CheckFailed: A share is at most 1.
        """
        if not condition:
            raise CheckFailed(sentence)

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call the student's `function` on copies of `args`, and return its result. Its errors become sentences.

        >>> Check(1, "Means").call(sum, [1, 2])
        3
        """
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
        """Return the results called `names` in that order, whatever container `result` is.

        >>> Check(2, "Scores").unpack({"scores": 2, "loadings": 1}, "loadings", "scores")
        (1, 2)
        """
        things = contents(result, names)
        self.that(len(things) == len(names), f"Your function should return {len(names)} things: {returning(names)}.")
        return things

    def numbers(self, value: Any, what: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
        """Return `value` as an array of floats. Fail, calling it `what`, if it is not numbers of this `shape`.

        >>> Check(1, "Means").numbers([[1], [2]], "means", (2,))
        array([1., 2.])
        """
        return as_numbers(value, what, shape)

    def close(self, got: Any, expected: Any, what: str, *, signs: bool = False, within: float | None = None) -> None:
        """Fail unless the numbers are equal, and say how they differ.

        Args:
            got: The student's numbers, in any container.
            expected: The right ones.
            what: What a message calls them.
            signs: Let a vector, or each column of a matrix, point the other way.
            within: The largest difference allowed. Without it, only rounding error is.

        >>> Check(2, "Loadings").close([-0.6, 0.8], [0.6, -0.8], "loading", signs=True)
        """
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
        """Return the letter that `answer` chooses, in lower case. Fail unless it is one of `options`.

        >>> Check(1, "Means").choice("(B)", "abc")
        'b'
        """
        if _is_blank(answer):
            raise Unanswered
        typed = " ".join(map(str, answer)) if isinstance(answer, list | tuple | set) else answer
        letter = re.sub(r"[\W_]", "", typed.lower()) if isinstance(typed, str) else ""
        self.that(
            letter in list(options),
            f"Answer with one of the letters {', '.join(options)}, in quotes; you have {brief(answer)}.",
        )
        return letter

    def labels(self, answer: Any, what: str, count: int = 1) -> list[str]:
        """Return the `count` names in `answer` in lower case, with spaces for dots and underscores.

        `what` is what a message calls them.

        >>> Check(3, "Loadings").labels("Sepal.Width, petal_length", "variables", 2)
        ['sepal width', 'petal length']
        """
        answer = list(answer.values()) if isinstance(answer, dict) else answer
        if _is_blank(answer) or (isinstance(answer, list | tuple) and any(map(_is_blank, answer))):
            raise Unanswered
        given = _names_in(answer, count) if isinstance(answer, str) else [*answer] if np.iterable(answer) else [answer]
        self.that(
            len(given) == count and all(isinstance(each, str) for each in given),
            f"Give the {what} as {'one name' if count == 1 else f'a list of {count} names, each'} in quotes; "
            f"you have {brief(answer)}.",
        )
        return [" ".join(re.sub(r"[._]", " ", each).casefold().split()) for each in given]

    def drawing(self, result: Any) -> Drawing:
        """Return what the Axes in `result` shows. Fail if it is no part of a figure."""
        return result if isinstance(result, Drawing) else Drawing(result)

    def without(self, name: str, *banned: str) -> None:
        """Fail if the answer called `name` is built on one of the `banned` functions or packages.

        >>> Check(2, "Eigenvalues").without("variances", "eig", "eigh")
        """
        refuse_banned(name, banned)


def built_in_name(error: BaseException) -> str:
    """Return the name of the error's nearest built-in class. Its text or its own name could reveal a hidden input."""
    return next(kind.__name__ for kind in type(error).__mro__ if getattr(builtins, kind.__name__, None) is kind)


def outcome_of(
    check: Check, function: Callable[..., Any], arguments: Sequence[Any], names: Sequence[str], right: Sequence[Any]
) -> Outcome:
    """Call the function once, and return its results or the failure that came instead."""
    try:
        with np.errstate(all="ignore"):
            return sort_results(check.call(function, *arguments), names, right)
    except CheckFailed as failure:
        return failure


def call_on_each(
    check: Check,
    function: Callable[..., Any],
    inputs: Sequence[Sequence[Any]],
    names: Sequence[str],
    right: Sequence[Sequence[Any]],
) -> tuple[list[Outcome], list[int]]:
    """Call the function once on each input. Returns the outcomes, and the positions of the arguments that it changed.

    Only the first call may print. Raises Unanswered if that call shows the function to be blank.
    """
    outcomes: list[Outcome] = []
    changed: list[int] = []
    for arguments, results in zip(inputs, right, strict=True):
        with redirect_stdout(io.StringIO()) if outcomes else nullcontext():
            outcomes.append(outcome_of(check, function, arguments, names, results))
        if isinstance(outcomes[0], Unanswered):
            raise outcomes[0]
        if len(check.passed) == len(arguments):
            changed += [at for at, passed in enumerate(check.passed) if not is_same(arguments[at], passed)]
    return outcomes, changed


def sort_results(returned: Any, names: Sequence[str], right: Sequence[Any]) -> tuple[Any, ...]:
    """Return a value for each name. If there are too few, each goes where its shape fits, and keeps its points."""
    if len(names) == 1:
        return (returned,)
    things, shapes = contents(returned, names), [_shape_of(each) for each in right]
    if getattr(returned, "ndim", 0) and _shape_of(returned) in shapes and [*map(_shape_of, things)] != shapes:
        things = (returned,)
    if len(things) == len(names):
        return things
    for indices in combinations(range(len(names)), len(things)):
        if things and [shapes[index] for index in indices] == [*map(_shape_of, things)]:
            return tuple(dict(zip(indices, things, strict=True)).get(index) for index in range(len(names)))
    raise wrong_count(names)


def wrong_count(names: Sequence[str]) -> KnownMistake:
    return KnownMistake(f"Your function should return {len(names)} things: {returning(names)}.", mistake="result_count")


def _shape_of(value: Any) -> tuple[int, ...] | None:
    numbers = numbers_in(value)
    return None if numbers is None else numbers.shape


def is_same(one: Any, other: Any) -> bool:
    if isinstance(one, list | tuple):
        return isinstance(other, list | tuple) and len(one) == len(other) and all(map(is_same, one, other))
    if hasattr(one, "equals"):
        return bool(one.equals(other))
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other, equal_nan=one.dtype.kind == "f")
    return repr(one) == repr(other)


def contents(result: Any, names: Sequence[str]) -> tuple[Any, ...]:
    """Return the results in a container: by these names if it has them all, or else in its own order."""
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


def _is_blank(answer: Any) -> bool:
    return answer is ... or (isinstance(answer, str) and not answer.strip(". "))


def _names_in(text: str, count: int) -> list[str]:
    """Split a text into `count` names. It may be "a, b", "a b" or, for single letters, "ab"."""
    readings = (text.split(","), text.split(), list(text.strip()))
    return next((names for names in readings if len(names) == count), readings[0])
