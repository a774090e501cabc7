"""The generic hints for numbers: says how wrong ones differ from the right ones, as in “twice the expected”."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from helpers.checks.failures import CheckFailed, KnownMistake
from helpers.checks.numbers import PAPER_TOLERANCE, RELATIVE_TOLERANCE, agree, align_signs, are_counts, fits

MOST_COLUMNS = 4

Guess = tuple[str, np.ndarray, str]
"""A mistake's id, the values that it gives, and a phrase for them."""
Seen = Sequence[tuple[np.ndarray, np.ndarray, Sequence[Any]]]
"""For each input: the student's result, the right one and the arguments."""

FACTORS: dict[str, Callable[[int], float]] = {
    "(n − 1)/n": lambda n: (n - 1) / n,
    "√((n − 1)/n)": lambda n: ((n - 1) / n) ** 0.5,
    "n": lambda n: n,
    "(n − 1)": lambda n: n - 1,
    "√n": lambda n: n**0.5,
    "√(n − 1)": lambda n: (n - 1) ** 0.5,
}


def difference(got: np.ndarray, expected: np.ndarray, what: str, within: float | None = None) -> CheckFailed:
    """Return a failure that describes how two arrays of one shape differ. It claims no cause."""
    for mistake, phrase in relations(got, expected, within):
        return KnownMistake(f"For the {what} you have {phrase}.", mistake=mistake)
    if not got.round(10).any():
        return CheckFailed(f"For the {what} you have {'only zeros' if got.size > 1 else 'zero'}, which is not right.")
    return CheckFailed(f"Your result for the {what} is not right.")


def relations(got: np.ndarray, expected: np.ndarray, within: float | None = None) -> list[tuple[str, str]]:
    """Return the simple ways in which `got` comes from `expected`: a mistake's id and a phrase for each."""
    with np.errstate(all="ignore"):
        found = [
            (mistake, phrase)
            for mistake, guess, phrase in _guesses(got, expected, within)
            if fits(got, guess, within and within * (100 if mistake == "percentage" else 1))
        ]
    return found + list(_wrong_places(got, expected, within))


def _guesses(got: np.ndarray, expected: np.ndarray, within: float | None) -> Iterator[Guess]:
    """Yield the values that each generic mistake would give. The first that fits is told, so the order matters."""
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
        yield from _rearranged(got, expected)
        yield from _rescaled(got, expected, within)
    if got.ndim and len(got) > 1 + (within is not None):
        shifted = "the expected values shifted by a constant" + (" in each column" if got.ndim > 1 else "")
        yield "shifted", expected + (got - expected).mean(axis=0), shifted


def _rearranged(got: np.ndarray, expected: np.ndarray) -> Iterator[Guess]:
    """Yield the mistakes that have the right numbers in other places, and running totals."""
    if got.ndim == 1:
        yield "wrong_order", np.sort(expected)[got.argsort().argsort()], "the expected values in another order"
        yield "cumulative", expected.cumsum(), "the running totals of the expected values"
    if got.ndim != 2:
        return
    for order in list(permutations(range(got.shape[1])))[1:] if got.shape[1] <= MOST_COLUMNS else ():
        yield "wrong_order", align_signs(expected[:, order], got), "the expected columns in another order"
    furthest = np.abs(got - expected).argsort(axis=None)[-2:]
    swapped = expected.copy()
    swapped.flat[furthest] = expected.flat[furthest[::-1]]
    places = " and ".join("row {}, column {}".format(*np.add(divmod(at, got.shape[1]), 1)) for at in sorted(furthest))
    yield "numbers_swapped", swapped, f"the right entries, but two have changed places: {places}, counting from 1"


def _rescaled(got: np.ndarray, expected: np.ndarray, within: float | None) -> Iterator[Guess]:
    """Yield the mistakes that have the right numbers at another scale."""
    for mistake, other in (("square_root", np.sqrt(expected)), ("square", expected**2)):
        is_other = np.abs(got - other) < np.abs(got - expected)
        if is_other.sum() > 1:
            phrase = f"some of the expected values, and the {mistake.replace('_', ' ')}s of the others"
            yield mistake, np.where(is_other, other, expected), phrase
    lengths = np.linalg.norm(got, axis=0)
    if (
        np.allclose(np.linalg.norm(expected, axis=0), 1)
        and lengths.all()
        and np.abs(lengths - 1).max() > PAPER_TOLERANCE
    ):
        phrase = "direction, but not length 1" if got.ndim == 1 else "directions, but not every column has length 1"
        yield "not_unit", align_signs(expected, got) * lengths, f"the right {phrase}"
    ratio = float(np.sum(got * expected) / np.sum(expected**2))
    if (
        np.count_nonzero(expected) > 1
        and 1e-3 < abs(ratio) < 1e6
        and abs(ratio - 1) > (PAPER_TOLERANCE if within else 0)
    ):
        yield "factor", ratio * expected, f"{ratio:.4g} times the expected values"


def _wrong_places(got: np.ndarray, expected: np.ndarray, within: float | None) -> Iterator[tuple[str, str]]:
    """Name the one entry or column that is wrong, if all the others are right."""
    slack = RELATIVE_TOLERANCE * np.abs(expected).max(initial=0) + (within or 1e-12)
    is_wrong = np.abs(got - expected) > slack
    wrong = np.argwhere(is_wrong) + 1
    if got.size < 2 or got.ndim > 2 or not expected[~is_wrong].any():
        return
    is_mirrored = len(wrong) == 2 and got.ndim == 2 and (wrong[0] == wrong[1][::-1]).all()
    if len(wrong) == 1 or is_mirrored:
        place = f"entry {wrong[0, 0]}" if got.ndim == 1 else "the entry in row {}, column {}".format(*wrong[0])
        fault = "has the wrong sign" if agree(np.abs(got), np.abs(expected), within) else "is wrong"
        mirror = ", as is its mirror image" if is_mirrored else ""
        yield "one_entry", f"all but one right: {place}, counting from 1, {fault}{mirror}"
    elif got.ndim == 2 and len({*wrong[:, 1]}) == 1:
        yield "one_column", f"all columns right but column {wrong[0, 1]}, counting from 1"


def pattern_in(seen: Seen, what: str, parameters: Sequence[str], signs: bool) -> KnownMistake | None:
    """Describe how a function's results differ from the right ones, if they do so in one way on every input."""
    sizes = _sizes(seen, parameters)
    if any(given.shape != right.shape for given, right, _ in seen):
        return _shape(seen, what, sizes)
    pairs = [(align_signs(given, right) if signs else given, right) for given, right, _ in seen]
    for size, counts in sizes.items():
        for formula, factor in FACTORS.items() if min(counts) > 1 else ():
            for power, word in ((1, "times"), (-1, "divided by")):
                if all(
                    agree(given, right * factor(n) ** power) for (given, right), n in zip(pairs, counts, strict=True)
                ):
                    sentence = f"For the {what} you have the right result {word} {formula}, where n counts the {size}."
                    return KnownMistake(sentence, mistake="divisor")
    wrong = [dict(relations(given, right)) for given, right in pairs if not agree(given, right)]
    for mistake, phrase in wrong[0].items() if len(wrong) > 1 else ():
        if all(each.get(mistake) == phrase for each in wrong):
            return KnownMistake(f"For the {what} you have {phrase}.", mistake=mistake)
    return None


def _sizes(seen: Seen, parameters: Sequence[str]) -> dict[str, list[int]]:
    """Return the lengths of the arguments on each input, by their description."""
    sizes: dict[str, list[int]] = {}
    for *_, arguments in seen:
        for name, value in zip(parameters, arguments, strict=False):
            shape = getattr(value, "shape", ())
            for word, size in zip(("rows", "columns") if len(shape) == 2 else ("entries",), shape, strict=False):
                sizes.setdefault(f"{word} of `{name}`", []).append(size)
    return {name: counts for name, counts in sizes.items() if len(counts) == len(seen)}


def _shape(seen: Seen, what: str, sizes: dict[str, list[int]]) -> KnownMistake | None:
    if all(given.shape == right.T.shape and agree(np.abs(given), np.abs(right.T)) for given, right, _ in seen):
        return KnownMistake(f"Rows and columns of your {what} have changed places.", mistake="transposed")
    ours, right = (_layout([np.shape(each[side]) for each in seen], sizes) for side in (0, 1))
    if ours and right and ours != right:
        return KnownMistake(f"For the {what} you give {ours}, but should give {right}.", mistake="wrong_shape")
    return None


def _layout(shapes: list[tuple[int, ...]], sizes: dict[str, list[int]]) -> str | None:
    """Return the shape in terms of the arguments. Inputs on which an axis has length 1 say nothing about it."""
    axes = max(map(len, shapes))
    full = [(case, shape) for case, shape in enumerate(shapes) if len(shape) == axes]
    names = [
        next((name for name, counts in sizes.items() if all(counts[case] == shape[axis] for case, shape in full)), None)
        for axis in range(axes)
    ]
    if None in names or axes > 2:
        return None
    forms = ["one number", "a number for each of the {}", "a row for each of the {} and a column for each of the {}"]
    return forms[axes].format(*names)
