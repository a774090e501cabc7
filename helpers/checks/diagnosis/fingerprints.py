"""A few numbers that tell one outcome of a function from another, so that a notebook can name known mistakes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from helpers.checks.check import Outcome
from helpers.checks.failures import CheckFailed
from helpers.checks.numbers import RELATIVE_TOLERANCE, ROUNDING_ERROR, agree, numbers_in, rounded

Fingerprint = list[Any] | str | None
"""A result's shape and two weighted sums of it; an error's kind; or None, which is evidence of nothing."""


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
