"""Finds out why a value is wrong. One value is little evidence, so each explanation must fit all of its digits."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from itertools import combinations, dropwhile, takewhile
from typing import Any
from warnings import catch_warnings

import numpy as np

from helpers.checks import history
from helpers.checks.dependence import replaced
from helpers.checks.diagnosis import together
from helpers.checks.edits import Edit, common_slips, other_slips
from helpers.checks.failures import CheckFailed, KnownMistake, Mistake, Unanswered
from helpers.checks.numbers import agree, align_signs, are_counts, as_numbers, decimals, fits
from helpers.checks.outcomes import numbers_in
from helpers.checks.relations import difference
from helpers.checks.repairs import Budget, Code
from helpers.checks.value_edits import mixed_up_numbers, wrong_numbers, wrong_variables

MOST_RUNS = 300
# How far, relatively, numbers that were typed with three or four digits can move a result.
TYPED_TOLERANCE = 0.001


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
        """With `any_sign`, a known mistake is recognised whichever way it points."""
        try:
            given = np.squeeze(as_numbers(answer, self.what))
        except Unanswered as blank:
            return blank
        except CheckFailed:
            return self._repaired(answer) or self._described(answer)
        # A computed value has no rounding to excuse it from matching in every digit.
        within = self.within if decimals(given) < 9 or _has_typed_decimals(self.name) else None
        known = [each for each in self.mistakes if _fits(given, each.answer, within, any_sign)]
        if len({each.name for each in known}) == 1 and not self._is_near_own(given, within):
            return self._better_than_known(answer) or known[0].failure()
        if finding := self._repaired(answer):
            return finding
        described = self._described(answer, within)
        return described if described.mistake else self._two_known(given, any_sign) or described

    def _better_than_known(self, answer: Any) -> KnownMistake | None:
        """Typed arithmetic that only lacks brackets may equal a known mistake by chance."""
        code = Code.of_value(self.name)
        if code and _is_arithmetic(code) and not any(isinstance(node, ast.Call) for node in ast.walk(code.tree)):
            finding = self._repaired(answer)
            return finding if finding and finding.mistake == "brackets" else None
        return None

    def _is_near_own(self, given: np.ndarray, within: float | None) -> bool:
        """Whether it follows from the student's earlier slip, but for the sign. A known value is then chance."""
        right = self.accepted[0]
        return any(_fits(-given, each, within, False) for each in self.accepted if not agree(abs(each), abs(right)))

    def _repaired(self, answer: Any) -> KnownMistake | None:
        is_rounded = _has_typed_decimals(self.name)
        # Code that builds on an earlier slip could reach the right answer only by luck.
        aims = self.accepted[-1:] if self.earlier in _words_in(self.name) else self.accepted

        def is_right(value: Any) -> bool:
            given = numbers_in(value)
            return given is not None and any(
                _fits(given, each, min(self.within, TYPED_TOLERANCE * abs(each).max()) * is_rounded or None, self.signs)
                for each in aims
            )

        # Too many edits turn one small count into another for any of them to be evidence.
        if are_counts(self.accepted[0]) and _is_counted(self.name, answer):
            return None
        return repaired_value(self.name, answer, is_right, is_rare=True)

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

    def _two_known(self, given: np.ndarray, any_sign: bool) -> KnownMistake | None:
        """One mistake's factor on top of another's value. There are many pairs, so only three digits convince."""
        right, places = np.squeeze(self.accepted[0]), decimals(given)
        if given.shape != right.shape or np.abs(given).sum() * 10.0**places < 100 or not right.all():
            return None
        values = [
            (each, np.squeeze(np.asarray(each.answer, float)))
            for each in self.mistakes
            if np.size(each.answer) == right.size
        ]
        fitting = [
            (one, other)
            for (one, a), (other, b) in combinations(values, 2)
            if one.name != other.name and a.shape == b.shape == right.shape
            if any(np.allclose(each / right, (each / right).flat[0]) for each in (a, b))
            if _fits(given, a * b / right, 0.51 * 10.0 ** -max(places, 3), any_sign)
        ]
        return together(*(each.failure() for each in fitting[0])) if len(fitting) == 1 else None


def equals(answer: Any, right: np.ndarray, within: float, signs: bool) -> bool:
    """Whether the answer earns its point, in the grader and in practice alike."""
    given = numbers_in(answer)
    if given is None or given.shape != np.squeeze(right).shape:
        return False
    given = given.reshape(right.shape)
    return agree(align_signs(given, right) if signs else given, right, within)


def _fits(given: np.ndarray, guess: Any, within: float | None, any_sign: bool) -> bool:
    guess = np.squeeze(np.asarray(guess, float))
    if given.shape != guess.shape:
        return False
    given = align_signs(given, guess) if any_sign else given
    return agree(given, guess) or fits(given, guess, within)


def _is_counted(name: str, answer: Any) -> bool:
    """Whether the answer is whole by its making, and not by a calculation that happens to come out even."""
    given = numbers_in(answer)
    is_whole = given is not None and given.size <= 2 and np.asarray(answer).dtype.kind in "iub"
    return is_whole or not _words_in(name).isdisjoint({"ceil", "floor", "round", "float"})


def _words_in(name: str) -> set[str]:
    code = Code.of_value(name)
    nodes = ast.walk(code.tree) if code else ()
    return {getattr(node, "attr", getattr(node, "id", "")) for node in nodes} - {""}


def _has_typed_decimals(name: str) -> bool:
    """Whether numbers that were rounded on paper may have gone into the answer."""
    code = Code.of_value(name)
    return code is not None and any(
        isinstance(node, ast.Constant) and isinstance(node.value, float) and decimals(np.array(node.value)) > 1
        for node in ast.walk(code.tree)
    )


def repaired_value(
    name: str, answer: Any, is_right: Callable[[Any], bool], is_rare: bool = False
) -> KnownMistake | None:
    """The edit that makes the answer's code right. Unless the right value `is_rare`, many would reach it by chance."""
    code, rerun, budget = Code.of_value(name), history.rerunner(answer), Budget(MOST_RUNS)
    if code is None or rerun is None or _is_only_typed(code):
        return None

    def value_of(variant: Code) -> Any:
        try:
            with redirect_stdout(StringIO()), redirect_stderr(StringIO()), catch_warnings(action="ignore"):
                return rerun(variant.source, name, None)
        except Exception:
            return None

    def edits(code: Code) -> Iterator[Edit]:
        yield from common_slips(code.tree)
        if is_rare:
            yield from other_slips(code.tree)
            yield from mixed_up_numbers(code.tree) if _is_arithmetic(code) else ()
            yield from wrong_variables(code.tree, _variables_before(name))

    def mended(edits: Callable[[Code], Iterator[Edit]]) -> Iterator[KnownMistake]:
        variants = takewhile(lambda _: budget.allows_another(), code.variants(edits))
        return (each.finding() for each in variants if is_right(value_of(each)))

    if not _is_same(value_of(code), answer):
        return None
    if not is_rare:
        findings = list(mended(edits))
        return findings[0] if len({each.mistake for each in findings}) == 1 else None
    if finding := next(mended(edits), None):
        return finding
    findings = list(mended(lambda code: wrong_numbers(code.tree))) if _is_arithmetic(code) else []
    return findings[0] if len({each.sentence for each in findings}) == 1 and not budget.is_spent else None


def _variables_before(name: str) -> list[str]:
    """The notebook's variables, from the answer's own line upwards."""
    assigned = [
        each for line in history.statements()[::-1] if isinstance(line, ast.Assign) for each in sorted(replaced(line))
    ]
    return [each for each in dict.fromkeys(dropwhile(lambda each: each != name, assigned)) if each != name]


def _is_only_typed(code: Code) -> bool:
    """Bare numbers show no working to mend."""
    return not any(
        isinstance(node, ast.BinOp | ast.Call | ast.Attribute | ast.Subscript) for node in ast.walk(code.tree)
    )


def _is_arithmetic(code: Code) -> bool:
    return any(isinstance(node, ast.BinOp) for node in ast.walk(code.tree))


def _is_same(one: Any, other: Any) -> bool:
    first, second = numbers_in(one), numbers_in(other)
    return str(one) == str(other) if first is None or second is None else agree(first, second)
