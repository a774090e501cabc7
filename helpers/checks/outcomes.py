"""What came of calling a function, and a few numbers that tell one outcome from another."""

import io
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stdout, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from helpers.checks.check import Check, contents, returning
from helpers.checks.failures import CheckFailed, KnownMistake, Unanswered
from helpers.checks.numbers import RELATIVE_TOLERANCE, agree, as_numbers

Outcome = tuple[Any, ...] | CheckFailed
"""A value for each result, None for one that is missing; or the failure that came instead."""
Fingerprint = list[Any] | str | None
"""A result's shape and two weighted sums of it; an error's kind; or None, which is evidence of nothing."""

ROUNDING_ERROR = 1e-10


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
            changed += changed_arguments(arguments, check.passed)
    return outcomes, changed


def sort_results(returned: Any, names: Sequence[str], right: Sequence[Any]) -> tuple[Any, ...]:
    """Return a value for each name. If there are too few, each goes where its shape fits, and keeps its points."""
    if len(names) == 1:
        return (returned,)
    things, shapes = contents(returned, names), [shape_of(each) for each in right]
    if getattr(returned, "ndim", 0) and shape_of(returned) in shapes and [*map(shape_of, things)] != shapes:
        things = (returned,)
    if len(things) == len(names):
        return things
    for indices in combinations(range(len(names)), len(things)):
        if things and [shapes[index] for index in indices] == [*map(shape_of, things)]:
            return tuple(dict(zip(indices, things, strict=True)).get(index) for index in range(len(names)))
    raise wrong_count(names)


def wrong_count(names: Sequence[str]) -> KnownMistake:
    return KnownMistake(f"Your function should return {len(names)} things: {returning(names)}.", mistake="result_count")


def numbers_in(value: Any) -> np.ndarray | None:
    with suppress(CheckFailed):
        return np.squeeze(as_numbers(value, "result"))
    return None


def shape_of(value: Any) -> tuple[int, ...] | None:
    numbers = numbers_in(value)
    return None if numbers is None else numbers.shape


def changed_arguments(before: Sequence[Any], after: Sequence[Any]) -> list[int]:
    return [index for index, pair in enumerate(zip(before, after, strict=True)) if not is_same(*pair)]


def is_same(one: Any, other: Any) -> bool:
    if isinstance(one, list | tuple):
        return isinstance(other, list | tuple) and len(one) == len(other) and all(map(is_same, one, other))
    if hasattr(one, "equals"):
        return bool(one.equals(other))
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other, equal_nan=one.dtype.kind == "f")
    return repr(one) == repr(other)


@dataclass(frozen=True)
class Measured:
    """One result's fingerprint, with the size against which its sums are compared."""

    fingerprint: Fingerprint
    size: float = 0.0

    def matches(self, other: Fingerprint) -> bool:
        ours = self.fingerprint
        if not isinstance(ours, list) or not isinstance(other, list):
            return ours == other
        slack = 2 * RELATIVE_TOLERANCE * self.size + ROUNDING_ERROR
        return ours[0] == other[0] and all(abs(a - b) <= slack for a, b in zip(ours[1:], other[1:], strict=True))


def measure(outcome: Outcome, names: Sequence[str], signs: Sequence[str]) -> list[Measured]:
    """Return a fingerprint for each result. That of a result in `signs` does not depend on its signs."""
    if isinstance(outcome, CheckFailed):
        error = outcome.__cause__
        # The sizes in an error's text say where it arose; its wording changes between versions.
        kind = " ".join([type(error).__name__, *re.findall(r"\d+", str(error))[:8]]) if error else None
        return [Measured(kind)] * len(names)
    return [_measure(numbers_in(value), name in signs) for value, name in zip(outcome, names, strict=True)]


def _measure(numbers: np.ndarray | None, any_sign: bool) -> Measured:
    if numbers is None or not numbers.size or np.abs(numbers).max() > 1e100:
        return Measured(None)
    flat = np.abs(numbers.ravel()) if any_sign else numbers.ravel()
    size = float(np.linalg.norm(flat))
    sums = rounded(_weights(flat.size) @ flat, 8, size)
    return Measured([list(numbers.shape), *sums.tolist()], size)


@lru_cache(maxsize=64)
def _weights(count: int) -> np.ndarray:
    weights = 0.5 + np.cos(np.outer([1.3, 2.9][:count], np.arange(count) ** 1.5))
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


def combined(
    one: list[list[Fingerprint]], other: list[list[Fingerprint]], right: list[list[Fingerprint]], way: str
) -> list[list[Fingerprint]]:
    """Predict the fingerprints of two mistakes made together.

    With `way="offset"`, each adds its error to the right result. With `way="factor"`, one of them scales the other's.
    """
    return [[_combined(*each, way) for each in zip(*case, strict=True)] for case in zip(one, other, right, strict=True)]


def _combined(one: Fingerprint, other: Fingerprint, right: Fingerprint, way: str) -> Fingerprint:
    if not (isinstance(one, list) and isinstance(other, list) and isinstance(right, list)):
        return None
    a, b, c = (np.array(each[1:]) for each in (one, other, right))
    if way == "offset" and one[0] == other[0] == right[0]:
        return [right[0], *(a + b - c)]
    for scaled, sums, rest in ((one, a, other), (other, b, one)):
        if way == "factor" and scaled[0] == right[0] and c.any() and agree(sums, (ratio := sums @ c / (c @ c)) * c):
            return [rest[0], *(ratio * np.array(rest[1:]))]
    return [None]  # The shape of nothing.


def rounded(numbers: np.ndarray, digits: int, size: float) -> np.ndarray:
    """Round to so many significant digits of `size`, so that rounding error becomes zero on every machine."""
    if size < ROUNDING_ERROR:
        return np.zeros_like(numbers)
    decimals = digits - 1 - int(np.floor(np.log10(size * 1.001)))
    return np.reshape([round(float(each), decimals) + 0.0 for each in numbers.flat], numbers.shape)
