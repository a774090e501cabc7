"""Turns a function question's implementations into values: for diagnosis, and for the public examples."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, permutations
from typing import Any, Protocol

import numpy as np

from helpers.checks import CheckFailed
from helpers.checks.check import Outcome, is_same, outcome_of
from helpers.checks.diagnosis.fingerprints import Fingerprint, Measured, measure
from helpers.checks.diagnosis.functions import CandidateMistake
from helpers.checks.failures import Place
from helpers.checks.numbers import agree, align_signs, numbers_in
from helpers.checks.recorded import restore, store
from helpers.questions.question import HiddenCheck, Mistake

DRAWS = 3


class FunctionQuestion(Protocol):
    """What this module reads of a `Function`."""

    name: str
    see: Place
    right: Any
    alternatives: list[Any]
    mistakes: list[Mistake]
    results: tuple[str, ...]
    signs: tuple[str, ...]
    rules: dict[str, Callable[..., None]]
    examples: Callable[[], dict[str, tuple[Any, ...]]] | None
    keeps_inputs: bool

    @property
    def parameters(self) -> list[str]: ...
    def drawn(self, number: int) -> dict[str, tuple[Any, ...]]: ...
    def parts_failed_by(self, implementation: Callable[..., Any]) -> list[str]: ...
    def rule_allows(self, part: str, outcome: tuple[Any, ...] | None, trial: "Trial") -> bool: ...


class Trial:
    """Runs the key's right and wrong implementations on one input."""

    def __init__(self, question: FunctionQuestion, arguments: Sequence[Any], kind: str) -> None:
        self.kind = kind
        self.question, self.arguments, self.check = question, arguments, HiddenCheck(*question.see)
        result = self.check.call(question.right, *arguments)
        self.right = self.check.unpack(result, *question.results) if len(question.results) > 1 else (result,)
        self._fingerprints: dict[Callable[..., Any], list[Fingerprint]] = {}

    def outcome(self, implementation: Callable[..., Any], arguments: Sequence[Any] | None = None) -> Outcome:
        return outcome_of(self.check, implementation, arguments or self.arguments, self.question.results, self.right)

    def measured(self, implementation: Callable[..., Any], arguments: Sequence[Any] | None = None) -> list[Measured]:
        return measure(self.outcome(implementation, arguments), self.question.results, self.question.signs)

    def fingerprints(self, implementation: Callable[..., Any]) -> list[Fingerprint]:
        """Return a fingerprint of each result, or None if rounding error decides it, as for a tied component."""
        if implementation not in self._fingerprints:
            pairs = zip(self.measured(implementation), self.measured(implementation, self.shaken()), strict=True)
            self._fingerprints[implementation] = [
                plain.fingerprint if shaken.matches(plain.fingerprint) else None for plain, shaken in pairs
            ]
        return self._fingerprints[implementation]

    def is_overwritten_by(self, implementation: Callable[..., Any]) -> bool:
        self.outcome(implementation)
        return not is_same(self.arguments, self.check.passed)

    def shaken(self) -> list[Any]:
        rng = np.random.default_rng(0)
        return [
            each * (1 + 1e-12 * rng.normal(size=each.shape))
            if isinstance(each, np.ndarray) and each.dtype.kind == "f" and each.ndim == 2
            else each
            for each in self.arguments
        ]

    def is_decided(self, place: int) -> bool:
        """Whether no tie leaves this result open."""
        return self.fingerprints(self.question.right)[place] is not None

    def agreed(self, place: int) -> bool:
        """Whether every right implementation gives the same for this result."""
        right, part = numbers_in(self.right[place]), self.question.results[place]
        for outcome in map(self.outcome, self.question.alternatives):
            other = None if isinstance(outcome, CheckFailed) else numbers_in(outcome[place])
            if right is None or other is None or other.shape != right.shape:
                return False
            aligned = align_signs(other, right) if part in self.question.signs else other
            if not agree(aligned, right, _leeway(self.question, part, self)):
                return False
        return right is not None

    @cached_property
    def told_apart(self) -> set[tuple[str, str]]:
        """The pairs of mistakes that differ here. The right answer is called ""."""
        answers = {"": self.question.right} | {each.name: each.answer for each in self.question.mistakes}
        seen = {name: self.fingerprints(answer) for name, answer in answers.items()}
        sizes = {name: self.measured(answer) for name, answer in answers.items()}
        return {
            (one, other)
            for one, other in combinations(answers, 2)
            for measured, ours, theirs in zip(sizes[one], seen[one], seen[other], strict=True)
            if (not one or None not in (ours, theirs)) and not measured.matches(theirs)
        }

    @property
    def size(self) -> int:
        return _count([*self.arguments, *self.right])


def _count(value: Any) -> int:
    return sum(map(_count, value)) if isinstance(value, list | tuple) else int(np.size(value))


def candidates(question: FunctionQuestion, trials: Sequence[Trial]) -> list[CandidateMistake]:
    """Record what each known mistake gives on these inputs, so that a student's results can be matched."""
    return [
        {
            "id": mistake.name,
            "hint": mistake.hint,
            "see": list(mistake.see),
            "fails": question.parts_failed_by(mistake.answer),
            "overwrites": any(trial.is_overwritten_by(mistake.answer) for trial in trials),
            "results": [trial.fingerprints(mistake.answer) for trial in trials],
        }
        for mistake in question.mistakes
    ]


def public_trials(question: FunctionQuestion, hidden: Sequence[Trial]) -> list[Trial]:
    """The public examples, the smallest first.

    They are the author's, one of each kind of hidden input that those lack, and any that tell more mistakes apart.
    """
    chosen = list(_recorded(question, question.examples() if question.examples else {}))
    kinds = {trial.kind for trial in chosen}
    chosen += _recorded(question, {kind: case for kind, case in question.drawn(1).items() if kind not in kinds})
    confused = set().union(*(trial.told_apart for trial in hidden)).difference(*(t.told_apart for t in chosen))
    for number in range(2, DRAWS + 1):
        for trial in _recorded(question, question.drawn(number)) if confused else ():
            if confused & trial.told_apart:
                chosen.append(trial)
                confused -= trial.told_apart
    return sorted(chosen, key=lambda trial: trial.size)


def _recorded(question: FunctionQuestion, cases: dict[str, tuple[Any, ...]]) -> Iterator[Trial]:
    """These inputs as students get them, the smallest first. One that cannot be stored is left out."""
    for kind, arguments in sorted(cases.items(), key=lambda case: _count(case[1])):
        with suppress(TypeError, CheckFailed):
            yield Trial(question, restore(store(arguments)), kind)


def record(question: FunctionQuestion, trials: Sequence[Trial]) -> dict[str, Any]:
    """Return all that the visible check of a function needs, as plain values."""
    follows = _signs_follow(question, trials[0]) if trials else {}
    return {
        "kind": "function",
        "name": question.name,
        "see": list(question.see),
        "parameters": question.parameters,
        "results": list(question.results),
        "signs": list(question.signs),
        "rules": list(question.rules),
        "unique": [
            part
            for place, part in enumerate(question.results)
            if part in question.rules
            and question.alternatives
            and all(trial.agreed(place) for trial in trials if trial.is_decided(place))
        ],
        "signs_follow": follows,
        "keeps_inputs": question.keeps_inputs,
        "examples": [_example(question, trial, follows) for trial in trials],
        "mistakes": candidates(question, trials),
    }


def _signs_follow(question: FunctionQuestion, trial: Trial) -> dict[str, str]:
    """For each part whose rule lets it change sign only together with another result, that other one."""

    def allows_flipping(part: str, *flipped: str) -> bool:
        pairs = zip(question.results, trial.right, strict=True)
        outcome = tuple(-np.asarray(value) if name in flipped else value for name, value in pairs)
        return question.rule_allows(part, outcome, trial)

    return {
        part: other
        for part, other in permutations(question.signs, 2)
        if part in question.rules and not allows_flipping(part, part) and allows_flipping(part, part, other)
    }


def _is_orthonormal(value: Any) -> bool:
    columns = np.asarray(value, float)
    return columns.ndim == 2 and np.allclose(columns.T @ columns, np.eye(columns.shape[1]))


def _example(question: FunctionQuestion, trial: Trial, follows: dict[str, str]) -> dict[str, Any]:
    right = [np.asarray(value, float) if trial.is_decided(place) else None for place, value in enumerate(trial.right)]
    for name in question.signs:
        place, leading = map(question.results.index, (name, follows.get(name, name)))
        if (numbers := right[place]) is not None:
            # Uneven weights, so that every machine picks the same signs. A part that follows another takes its signs.
            leader = np.asarray(trial.right[leading], float)
            weights = np.sqrt(np.arange(2, leader.size + 2)).reshape(leader.shape)
            right[place] = numbers * np.where(np.atleast_1d(leader * weights).sum(axis=0) < 0, -1, 1)
    return {
        "kind": trial.kind,
        "orthonormal": [
            name
            for name, value, known in zip(question.results, trial.right, right, strict=True)
            if known is None and _is_orthonormal(value)
        ],
        "arguments": store(trial.arguments),
        "right": store(right),
        "not_for": [part for part in question.rules if question.rule_allows(part, None, trial)],
        "within": {part: leeway for part in question.rules if (leeway := _leeway(question, part, trial))},
    }


def _leeway(question: FunctionQuestion, part: str, trial: Trial) -> float:
    """A little more than the part's rule lets a result be off, as for one that is rounded."""
    if part not in question.results:
        return 0.0
    place = question.results.index(part)
    right = np.asarray(trial.right[place], float)
    for off in (0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 3e-4, 1e-4, 3e-5):
        outcome = (*trial.right[:place], right + 0.9 * off, *trial.right[place + 1 :])
        if not agree(outcome[place], right) and question.rule_allows(part, outcome, trial):
            return round(3.5 * off, 6)
    return 0.0
