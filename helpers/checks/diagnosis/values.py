"""Finds out why a value is wrong. One value is little evidence, so each explanation must fit all of its digits."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.checks.diagnosis.relations import difference
from helpers.checks.executed_code import has_caret_for_power, nodes_behind
from helpers.checks.failures import CheckFailed, KnownMistake, Mistake, Unanswered
from helpers.checks.numbers import agree, align_signs, are_counts, as_numbers, decimals, fits, numbers_in

CARET = "Your code uses `^`, which is not a power in Python. Write `x**2` for a square."


@dataclass(frozen=True)
class NumbersDiagnosis:
    """`accepted` starts with the right answer, and goes on with what follows from the student's `earlier` one."""

    name: str
    what: str
    accepted: Sequence[np.ndarray]
    mistakes: Sequence[Mistake]
    within: float
    signs: bool
    earlier: str = ""

    def failure(self, answer: Any, any_sign: bool) -> CheckFailed:
        """Return the failure for a wrong answer. With `any_sign`, a known mistake may point either way."""
        try:
            given = np.squeeze(as_numbers(answer, self.what))
        except Unanswered as blank:
            return blank
        except CheckFailed:
            return self._described(answer)
        if has_caret_for_power(self.name):
            return KnownMistake(CARET, mistake="caret")
        # A computed value has no rounding to excuse it from matching in every digit.
        within = self.within if decimals(given) < 9 or _has_typed_decimals(self.name) else None
        known = [each for each in self.mistakes if _fits(given, each.answer, within, any_sign)]
        if len({each.name for each in known}) == 1 and not self._is_near_own(given, within):
            return known[0].failure()
        return self._described(answer, within)

    def _is_near_own(self, given: np.ndarray, within: float | None) -> bool:
        """Return whether the value follows from the student's own earlier answer, but for its sign."""
        right = self.accepted[0]
        return any(_fits(-given, each, within, False) for each in self.accepted if not agree(abs(each), abs(right)))

    def _described(self, answer: Any, within: float | None = None) -> CheckFailed:
        try:
            given = as_numbers(answer, self.what, self.accepted[0].shape)
        except CheckFailed as failure:
            return self._wrong_size(numbers_in(answer), failure)
        found = [self._difference(given, aim, within) for aim in self.accepted[::-1]]
        return next((each for each in found if each.mistake), found[0])

    def _difference(self, given: np.ndarray, aim: np.ndarray, within: float | None) -> CheckFailed:
        found = difference(align_signs(given, aim) if self.signs else given, aim, self.what, within)
        # The worked solution shows the right value, of which this sentence would be untrue.
        if found.mistake and self.earlier and not agree(abs(aim), abs(self.accepted[0]), self.within):
            sentence = f"{found.sentence} This compares it with what follows from your own `{self.earlier}`."
            return KnownMistake(sentence, mistake=found.mistake)
        return found

    def _wrong_size(self, given: np.ndarray | None, failure: CheckFailed) -> CheckFailed:
        right = np.squeeze(self.accepted[0])
        if given is None or are_counts(right):
            return failure
        if given.shape == right.T.shape and _fits(given.T, right, self.within, self.signs):
            return KnownMistake(failure.sentence, mistake="transposed")
        few, many = sorted((given.ravel(), right.ravel()), key=len)
        if few.size and all(any(fits(a, b, self.within) for b in many) for a in few):
            fault = "What is asked for is among them." if given.size > right.size else "What you give is a part of it."
            return KnownMistake(f"{failure.sentence} {fault}", mistake="wrong_shape")
        return failure


def equals(answer: Any, right: np.ndarray, within: float, signs: bool) -> bool:
    """Return whether the answer earns its point, in the grader and in practice alike."""
    given = numbers_in(answer)
    if given is None or given.shape != np.squeeze(right).shape:
        return False
    given = given.reshape(right.shape)
    return agree(align_signs(given, right) if signs else given, right, within)


def _fits(given: np.ndarray, guess: Any, within: float | None, any_sign: bool) -> bool:
    guess = np.squeeze(np.asarray(guess, float))
    return given.shape == guess.shape and fits(align_signs(given, guess) if any_sign else given, guess, within)


def _has_typed_decimals(name: str) -> bool:
    """Return whether numbers that were rounded on paper may have gone into the answer."""
    return any(
        isinstance(node, ast.Constant) and isinstance(node.value, float) and decimals(np.array(node.value)) > 1
        for node in nodes_behind(name)
    )
