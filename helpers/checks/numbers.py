"""Compares numbers, whatever holds them, and says in words how they differ."""

import warnings
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from helpers.checks.failures import CheckFailed, KnownMistake, Unanswered

RELATIVE_TOLERANCE = 1e-6
# How far a value worked on paper may be from a guess at its cause, relatively.
PAPER_TOLERANCE = 0.005
LARGEST_COUNT = 20


def as_numbers(value: Any, what: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """A list, array or pandas object as an array of floats. A vector may stand upright or lie flat."""
    is_plain = type(value) is np.ndarray and value.dtype == float and np.isfinite(value).all()
    numbers = value.copy() if is_plain else _read(value, what, shape)
    return numbers if shape is None else _shaped(numbers, what, shape)


def _read(value: Any, what: str, shape: tuple[int, ...] | None) -> np.ndarray:
    if _has_gap(value):
        raise Unanswered
    try:
        with warnings.catch_warnings(action="ignore"):
            raw = np.asarray(value)
            if value is None or raw.dtype.kind in "USMm":
                raise TypeError
            numbers = raw.astype(complex)
    except (TypeError, ValueError, OverflowError):
        wanted = "a number" if shape == () else "numbers, in a list or an array with rows of equal length"
        raise CheckFailed(f"For the {what} you give {kind_of(value)}, but the check needs {wanted}.") from None
    if not np.isfinite(numbers).all():
        raise CheckFailed(
            f"There is a NaN or an infinity in your {what}. Look for a division by zero or a negative under a root."
        )
    # np.linalg.eig leaves imaginary parts of the size of rounding error.
    if np.abs(numbers.imag).max(initial=0) > RELATIVE_TOLERANCE * np.abs(numbers).max(initial=0):
        raise CheckFailed(f"There are complex numbers in your {what}. The right ones are real.")
    return numbers.real


def kind_of(value: Any) -> str:
    """Not the value itself, in which a function could pass on a hidden input."""
    kinds = {str: "text", dict: "a dict", set: "a set", type(None): "None", list: "a list", tuple: "a tuple"}
    return "a function" if callable(value) else kinds.get(type(value), "something else")


def _has_gap(value: Any) -> bool:
    return value is ... or (isinstance(value, list | tuple) and any(map(_has_gap, value)))


def _shaped(numbers: np.ndarray, what: str, shape: tuple[int, ...]) -> np.ndarray:
    if np.squeeze(numbers).shape == tuple(size for size in shape if size != 1):
        return numbers.reshape(shape)
    swapped = " Rows and columns have changed places." if numbers.shape == shape[::-1] else ""
    raise CheckFailed(f"Your {what} should be {_size(shape)}, not {_size(numbers.shape)}.{swapped}")


def _size(shape: tuple[int, ...]) -> str:
    if len(shape) > 1:
        return f"a {' × '.join(map(str, shape))} array"
    return f"{shape[0]} numbers" if shape and shape[0] != 1 else "one number"


def brief(value: Any, length: int = 80) -> str:
    """A value on one short line."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        text = np.array2string(value, separator=", ", formatter={"float_kind": "{:.5g}".format}, threshold=12)
    else:
        text = repr(value)
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def align_signs(got: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """`got` with each column (or the one vector) turned to point the way that `expected` does."""
    return got * np.where(np.atleast_1d(got * expected).sum(axis=0) < 0, -1, 1)


def agree(got: np.ndarray, expected: np.ndarray, within: float | None = None) -> bool:
    """Equal up to rounding error or, for work on paper, to `within`."""
    slack = RELATIVE_TOLERANCE * np.abs(expected).max(initial=0) + (within or 1e-12)
    return got.shape == expected.shape and bool((np.abs(got - expected) <= slack).all())


def fits(got: np.ndarray, guess: np.ndarray, within: float | None = None) -> bool:
    """Whether `got` is this guess, perhaps rounded. Unlike `agree`, it does not take all small numbers for equal."""
    if got.shape != guess.shape or not np.isfinite(guess).all():
        return False
    if within is None:
        return agree(got, guess)
    places = decimals(got)
    rounding = 0.51 * 10.0**-places * (np.abs(got) >= 10.0 ** (1 - places))  # One digit is no evidence.
    slack = np.maximum(PAPER_TOLERANCE * np.abs(guess), rounding * (places > 1))
    return agree(got, guess) or bool((np.abs(got - guess) <= np.minimum(slack, within) + 1e-12).all())


def decimals(numbers: np.ndarray) -> int:
    """How many the numbers were typed or rounded with; 9 if they were not."""
    return next((places for places in range(9) if np.allclose(numbers, numbers.round(places), 0, 1e-13)), 9)


def are_counts(numbers: np.ndarray) -> bool:
    """So few and so small whole numbers that many mistakes lead to the same."""
    return numbers.size <= 2 and decimals(numbers) == 0 and bool(((numbers >= 0) & (numbers <= LARGEST_COUNT)).all())


def difference(got: np.ndarray, expected: np.ndarray, what: str, within: float | None = None) -> CheckFailed:
    """How two arrays of one shape differ. It describes, and claims no cause."""
    for mistake, phrase in relations(got, expected, within):
        return KnownMistake(f"For the {what} you have {phrase}.", mistake=mistake)
    if not got.round(10).any():
        return CheckFailed(f"For the {what} you have {'only zeros' if got.size > 1 else 'zero'}, which is not right.")
    return CheckFailed(f"The check expects {'other values' if got.size > 1 else 'another value'} for the {what}.")


def relations(got: np.ndarray, expected: np.ndarray, within: float | None = None) -> list[tuple[str, str]]:
    """The simple ways in which `got` comes from `expected`: a mistake's id and a phrase for each."""
    with np.errstate(all="ignore"):
        found = [
            (mistake, phrase)
            for mistake, guess, phrase in _guesses(got, expected, within)
            if fits(got, guess, within and within * (100 if mistake == "percentage" else 1))
        ]
    return found + list(_wrong_places(got, expected, within))


def _guesses(got: np.ndarray, expected: np.ndarray, within: float | None) -> Iterator[tuple[str, np.ndarray, str]]:
    values = "values" if got.size > 1 else "value"
    if got.size > 1:
        yield "reversed", np.flip(expected, axis=-1), "the expected values in reverse order"
        yield "transposed", expected.T, "the expected matrix with rows and columns swapped"
    if are_counts(expected) and are_counts(got):
        yield "off_by_one", expected + 1, f"one more than the expected {values}"
        yield "off_by_one", expected - 1, f"one less than the expected {values}"
        return
    yield "square_root", np.sqrt(expected), f"the square root of the expected {values}"
    yield "square", expected**2, f"the square of the expected {values}"
    yield "wrong_sign", -expected, f"the expected {values} with the opposite sign"
    yield "reciprocal", 1 / expected, f"1 divided by the expected {values}"
    if ((expected >= 0) & (expected <= 1)).all():
        yield "percentage", 100 * expected, f"100 times the expected {values}, as in a percentage"
        yield "complement", 1 - expected, f"1 minus the expected {values}"
    yield "proportion", expected / 100, f"a hundredth of the expected {values}"
    yield "factor", 2 * expected, f"twice the expected {values}"
    yield "factor", expected / 2, f"half the expected {values}"
    for places in range(1, 7):
        if np.array_equal(got, expected.round(places)) and got.any():
            yield "rounded", got, f"the expected {values} rounded. Keep {'more digits' if within else 'every digit'}"
    if got.size > 1:
        yield "wrong_sign", np.copysign(expected, got), "values of the right size, but some have the wrong sign"
        if got.ndim == 1:
            yield "wrong_order", np.sort(expected)[got.argsort().argsort()], "the expected values in another order"
            yield "cumulative", expected.cumsum(), "the running totals of the expected values"
        yield from _guesses_for_a_matrix(got, expected) if got.ndim == 2 else ()
        for mistake, other, words in (
            ("square_root", expected**0.5, "square roots"),
            ("square", expected**2, "squares"),
        ):
            is_other = np.abs(got - other) < np.abs(got - expected)
            if is_other.sum() > 1:
                phrase = f"some of the expected values, and the {words} of the others"
                yield mistake, np.where(is_other, other, expected), phrase
        if np.allclose(np.linalg.norm(expected, axis=0), 1):
            phrase = (
                "the right direction, but not length 1"
                if got.ndim == 1
                else "the right directions, but not every column has length 1"
            )
            yield (
                "not_unit",
                align_signs(expected, got) * np.linalg.norm(got, axis=0) if got.any(axis=0).all() else expected,
                phrase,
            )
    ratio = float(np.sum(got * expected) / np.sum(expected**2))
    if (
        np.count_nonzero(expected) > 1
        and 1e-3 < abs(ratio) < 1e6
        and abs(ratio - 1) > (PAPER_TOLERANCE if within else 0)
    ):
        yield "factor", ratio * expected, f"{ratio:.4g} times the expected values"
    if got.ndim and len(got) > 1 + (within is not None):
        shifted = "the expected values shifted by a constant" + (" in each column" if got.ndim > 1 else "")
        yield "shifted", expected + (got - expected).mean(axis=0), shifted


def _guesses_for_a_matrix(got: np.ndarray, expected: np.ndarray) -> Iterator[tuple[str, np.ndarray, str]]:
    for order in list(permutations(range(got.shape[1])))[1:] if got.shape[1] <= 4 else ():
        yield "wrong_order", align_signs(expected[:, order], got), "the expected columns in another order"
    furthest = np.abs(got - expected).argsort(axis=None)[-2:]
    swapped = expected.copy()
    swapped.flat[furthest] = expected.flat[furthest[::-1]]
    places = " and ".join("row {}, column {}".format(*np.add(divmod(at, got.shape[1]), 1)) for at in sorted(furthest))
    yield "numbers_swapped", swapped, f"the right entries, but two have changed places: {places}, counting from 1"


def _wrong_places(got: np.ndarray, expected: np.ndarray, within: float | None) -> Iterator[tuple[str, str]]:
    slack = RELATIVE_TOLERANCE * np.abs(expected).max(initial=0) + (within or 1e-12)
    is_wrong = np.abs(got - expected) > slack
    wrong = np.argwhere(is_wrong) + 1
    if got.size < 2 or got.ndim > 2 or not expected[~is_wrong].any():
        return
    is_mirrored = len(wrong) == 2 and got.ndim == 2 and (wrong[0] == wrong[1][::-1]).all()
    if len(wrong) == 1 or is_mirrored:
        place = f"entry {wrong[0, 0]}" if got.ndim == 1 else "the entry in row {}, column {}".format(*wrong[0])
        fault = "has the wrong sign" if agree(np.abs(got), np.abs(expected), within) else "is wrong"
        yield (
            "one_entry",
            f"all but one right: {place}, counting from 1, {fault}{', as is its mirror image' * bool(is_mirrored)}",
        )
    elif got.ndim == 2 and len({*wrong[:, 1]}) == 1:
        yield "one_column", f"all columns right but column {wrong[0, 1]}, counting from 1"
