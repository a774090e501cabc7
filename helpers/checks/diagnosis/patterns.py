"""Describes how a function's results differ from the right ones, where they do so in one way on every input."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from helpers.checks.diagnosis.relations import relations
from helpers.checks.failures import KnownMistake
from helpers.checks.numbers import agree, align_signs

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


def pattern_in(seen: Seen, what: str, parameters: Sequence[str], signs: bool) -> KnownMistake | None:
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
