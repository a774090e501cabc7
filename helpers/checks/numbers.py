"""Reads and compares numbers, whatever holds them."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from helpers.checks.failures import CheckFailed, Unanswered

RELATIVE_TOLERANCE = 1e-6
ROUNDING_ERROR = 1e-10
# How far a value worked on paper may be from a guess at its cause, relatively.
PAPER_TOLERANCE = 0.005
LARGEST_COUNT = 20


def as_numbers(value: Any, what: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Return a list, dict, array or pandas object as an array of floats. A vector may be a row or a column."""
    is_plain = type(value) is np.ndarray and value.dtype == float and np.isfinite(value).all()
    numbers = value.copy() if is_plain else _read(value, what, shape)
    return numbers if shape is None else _shaped(numbers, what, shape)


def numbers_in(value: Any) -> np.ndarray | None:
    """Return the value as an array with no axis of length 1, or None if it is not numbers."""
    with suppress(CheckFailed):
        return np.squeeze(as_numbers(value, "result"))
    return None


def _read(value: Any, what: str, shape: tuple[int, ...] | None) -> np.ndarray:
    if _has_gap(list(value.values()) if isinstance(value, dict) else value):
        raise Unanswered
    if isinstance(value, list | tuple) and any(map(np.isscalar, value)):  # numpy refuses [1.5, array([2.0])].
        value = [each.item() if isinstance(each, np.ndarray) and each.size == 1 else each for each in value]
    try:
        with warnings.catch_warnings(action="ignore"):
            # As in pandas, a dict's values are the entries of a vector or the columns of a table.
            raw = np.asarray(list(value.values())).T if isinstance(value, dict) else np.asarray(value)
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


def in_order(value: Any, names: Sequence[str]) -> Any:
    """Return a dict's or Series' entries in the order of `names`, if its labels hold them, or else the value itself."""
    if not names or not hasattr(value, "items"):
        return value
    found = [[entry for label, entry in value.items() if name.casefold() in str(label).casefold()] for name in names]
    is_labelled = len(value) == len(names) and all(len(entries) == 1 for entries in found)
    return [entries[0] for entries in found] if is_labelled else value


def kind_of(value: Any) -> str:
    """Name the kind of a value, and not the value itself, in which a function could pass on a hidden input."""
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
    """Return a value's text on one short line."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        text = np.array2string(value, separator=", ", formatter={"float_kind": "{:.5g}".format}, threshold=12)
    else:
        text = repr(value)
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def align_signs(got: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Return `got` with each column (or the one vector) turned to point the way that `expected` does."""
    return got * np.where(np.atleast_1d(got * expected).sum(axis=0) < 0, -1, 1)


def agree(got: np.ndarray, expected: np.ndarray, within: float | None = None) -> bool:
    """Return whether two arrays are equal up to rounding error or, for work on paper, up to `within`."""
    slack = RELATIVE_TOLERANCE * np.abs(expected).max(initial=0) + (within or 1e-12)
    return got.shape == expected.shape and bool((np.abs(got - expected) <= slack).all())


def fits(got: np.ndarray, guess: np.ndarray, within: float | None = None) -> bool:
    """Return whether `got` is this guess, perhaps rounded.

    Unlike `agree`, it does not take all small numbers for equal.
    """
    if got.shape != guess.shape or not np.isfinite(guess).all():
        return False
    if within is None:
        return agree(got, guess)
    places = decimals(got)
    rounding = 0.51 * 10.0**-places * (np.abs(got) >= 10.0 ** (1 - places))  # One digit is no evidence.
    slack = np.maximum(PAPER_TOLERANCE * np.abs(guess), rounding * (places > 1))
    return agree(got, guess) or bool((np.abs(got - guess) <= np.minimum(slack, within) + 1e-12).all())


def decimals(numbers: np.ndarray) -> int:
    """Return how many decimals the numbers were typed or rounded with, or 9 if they were not."""
    return next((places for places in range(9) if (np.abs(numbers - numbers.round(places)) <= 1e-13).all()), 9)


def are_counts(numbers: np.ndarray) -> bool:
    """Return whether these are one or two small whole numbers, which many mistakes lead to by chance."""
    return numbers.size <= 2 and decimals(numbers) == 0 and bool(((numbers >= 0) & (numbers <= LARGEST_COUNT)).all())


def rounded(numbers: np.ndarray, digits: int, size: float) -> np.ndarray:
    """Round to so many significant digits of `size`, so that rounding error becomes zero on every machine."""
    if size < ROUNDING_ERROR:
        return np.zeros_like(numbers)
    decimals = digits - 1 - int(np.floor(np.log10(size * 1.001)))
    return np.reshape([round(float(each), decimals) + 0.0 for each in numbers.flat], numbers.shape)
