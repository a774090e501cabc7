"""Compares numbers, whatever holds them, and says in words how they differ."""

import warnings
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from helpers.checks.failures import CheckFailed, Unanswered

RELATIVE_TOLERANCE = 1e-6


def as_numbers(value: Any, what: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """A list, array or pandas object as an array of floats. A vector may stand upright or lie flat."""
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
        raise CheckFailed(f"For the {what} you give {brief(value)}, but the check needs {wanted}.") from None
    if not np.isfinite(numbers).all():
        raise CheckFailed(
            f"There is a NaN or an infinity in your {what}. Look for a division by zero or a negative under a root."
        )
    # np.linalg.eig leaves imaginary parts of the size of rounding error.
    if np.abs(numbers.imag).max(initial=0) > RELATIVE_TOLERANCE * np.abs(numbers).max(initial=0):
        raise CheckFailed(f"There are complex numbers in your {what}. For a symmetric matrix, use `eigh`, not `eig`.")
    return numbers.real if shape is None else _shaped(numbers.real, what, shape)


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


def difference(got: np.ndarray, expected: np.ndarray, what: str, within: float | None = None) -> str:
    """One sentence on how two arrays of one shape differ."""
    with np.errstate(all="ignore"):
        for guess, sentence in _guesses(got, expected, within):
            if agree(got, guess, within):
                return f"For the {what} you have {sentence}."
    return f"The check expects {'other values' if got.size > 1 else 'another value'} for the {what}."


def _guesses(got: np.ndarray, expected: np.ndarray, within: float | None) -> Iterator[tuple[np.ndarray, str]]:
    values = "values" if got.size > 1 else "value"
    yield np.sqrt(expected), f"the square root of the expected {values}"
    yield expected**2, f"the square of the expected {values}"
    yield -expected, f"the expected {values} with the opposite sign"
    yield 100 * expected, "a percentage where a proportion is expected"
    yield expected / 100, "a proportion where a percentage is expected"
    if got.size > 1:
        yield np.flip(expected, axis=-1), "the expected values in reverse order"
        yield expected.T, "the expected matrix with rows and columns swapped"
        yield np.copysign(expected, got), "values of the right size, but some have the wrong sign"
    if got.size > 1 or within is None:
        ratio = float(np.sum(got * expected) / np.sum(expected**2))
        fraction = Fraction(ratio).limit_denominator(1000) if np.isfinite(ratio) else Fraction(0)
        if abs(fraction.numerator - fraction.denominator) == 1 and abs(fraction - ratio) < 1e-9 and fraction > 0.6:
            yield ratio * expected, f"{fraction} of the expected {values}, as when n and n − 1 are mixed up"
    if got.size > 1:
        yield ratio * expected, f"{ratio:.4g} times the expected values"
        yield expected + (got - expected).mean(axis=0), "the expected values shifted by a constant"
    if within is not None and agree(got, expected, 10 * within):
        yield got, "nearly the expected result, but rounded too coarsely"
    if within is None:
        for decimals in range(1, 7):
            yield expected.round(decimals), f"the expected {values} rounded. Keep every digit"
