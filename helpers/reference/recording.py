"""Turns a function question's implementations into values: for diagnosis, and for the public examples."""

import ast
import copy
import inspect
import textwrap
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.checks import CheckFailed
from helpers.checks.diagnosis import Suspect
from helpers.checks.numbers import agree, align_signs
from helpers.checks.outcomes import Fingerprint, Measured, Outcome, is_same, measure, numbers_in, outcome_of
from helpers.checks.recorded import restore, store
from helpers.reference.question import HiddenCheck

if TYPE_CHECKING:
    from helpers.reference.functions import Function

DRAWS = 3
MOST_EXAMPLES, MOST_STEPS = 8, 8
# How many numbers the examples hold: what they fill up to, and what they may take to tell one more mistake apart.
USUAL_SIZE, LARGEST_SIZE = 350, 900


class Trial:
    """Our own implementations on one input."""

    def __init__(self, question: "Function", arguments: Sequence[Any]) -> None:
        self.question, self.arguments, self.check = question, arguments, HiddenCheck(*question.see)
        result = self.check.call(question.right, *arguments)
        self.right = self.check.unpack(result, *question.results) if len(question.results) > 1 else (result,)
        self._fingerprints: dict[Callable[..., Any], list[Fingerprint]] = {}

    def outcome(self, implementation: Callable[..., Any], arguments: Sequence[Any] | None = None) -> Outcome:
        return outcome_of(self.check, implementation, arguments or self.arguments, self.question.results, self.right)

    def measured(self, implementation: Callable[..., Any], arguments: Sequence[Any] | None = None) -> list[Measured]:
        return measure(self.outcome(implementation, arguments), self.question.results, self.question.signs)

    def fingerprints(self, implementation: Callable[..., Any]) -> list[Fingerprint]:
        """None for a result that rounding error decides, such as the directions of tied components."""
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

    def has_one_answer(self) -> bool:
        """Whether no tie leaves the answer open. Recording rounds the arguments, which can hide a tie."""
        return None not in self.fingerprints(self.question.right)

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


def suspects(question: "Function", trials: Sequence[Trial]) -> list[Suspect]:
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


def steps(question: "Function", trials: Sequence[Trial]) -> list[list[Fingerprint]]:
    """The values on the way to the right result, leaving out those that rounding error decides."""
    seen = [_steps_on(question.right, trial.arguments) for trial in trials]
    shaken = [_steps_on(question.right, trial.shaken()) for trial in trials]
    known = [
        [each.fingerprint for each in row]
        for row in zip(*(measure(t.right, question.results, ()) for t in trials), strict=True)
    ]
    known += [
        [_plain(value) for value in values] for values in zip(*(trial.arguments for trial in trials), strict=False)
    ]
    found: list[list[Fingerprint]] = []
    for expression in seen[0] if seen else ():
        step = [_plain(values.get(expression)) for values in seen]
        again = [measure((values.get(expression),), [""], ())[0] for values in shaken]
        if (
            None not in step
            and all(map(Measured.matches, again, step))
            and step not in known + found
            and any(each != step[0] for each in step)
        ):
            found.append(step)
    return found[-MOST_STEPS:]


def _plain(value: Any) -> Fingerprint:
    return measure((value,), [""], ())[0].fingerprint


def _steps_on(function: Callable[..., Any], arguments: Sequence[Any]) -> dict[str, Any]:
    """The value of each expression in the function's plain lines."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, SyntaxError, TypeError):
        return {}
    if not isinstance(definition, ast.FunctionDef):
        return {}
    scope = function.__globals__ | dict(
        zip(inspect.signature(function).parameters, copy.deepcopy(arguments), strict=False)
    )
    values: dict[str, Any] = {}
    with suppress(Exception), np.errstate(all="ignore"):
        for line in definition.body:
            for node in reversed(list(ast.walk(line))) if isinstance(line, ast.Assign | ast.Return) else ():
                if isinstance(node, ast.BinOp | ast.Call):
                    with suppress(Exception):
                        values[f"{line.lineno}: {ast.unparse(node)}"] = copy.deepcopy(eval(ast.unparse(node), scope))
            exec(ast.unparse(line), scope)
    return values


def public_trials(question: "Function") -> list[Trial]:
    """The author's examples, or else small new draws of the hidden kinds of input that tell the mistakes apart."""
    if question.examples:
        given = [Trial(question, restore(store(arguments))) for arguments in question.examples().values()]
        return sorted(given, key=lambda trial: trial.size)
    chosen: list[Trial] = []
    candidates, told = list(_draws(question)), set[tuple[str, str]]()
    for limit in (LARGEST_SIZE, USUAL_SIZE):
        for trial in candidates:
            fits = not chosen or sum(each.size for each in chosen) + trial.size <= limit
            if trial in chosen or len(chosen) == MOST_EXAMPLES or not fits:
                continue
            if (news := trial.told_apart() - told) or limit == USUAL_SIZE:
                chosen.append(trial)
                told |= news
    return sorted(chosen, key=lambda trial: trial.size)


def _draws(question: "Function") -> Iterator[Trial]:
    seen = list(question.cases.values())
    for draw in range(1, DRAWS + 1):
        cases = question.make_cases(np.random.default_rng([zlib.crc32(question.name.encode()), draw]))
        for arguments in sorted(cases.values(), key=_count):
            if _count(arguments) > LARGEST_SIZE or any(is_same(arguments, other) for other in seen):
                continue
            seen.append(arguments)
            try:
                trial = Trial(question, restore(store(arguments)))
            except (TypeError, CheckFailed):  # Such an input cannot be recorded.
                continue
            if Trial(question, arguments).has_one_answer():
                yield trial


def record(question: "Function", trials: Sequence[Trial]) -> dict[str, Any]:
    ruled = [part for part in question.results if part in question.rules]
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
            for part in ruled
            if question.alternatives and all(trial.agreed(question.results.index(part)) for trial in trials)
        ],
        "keeps_inputs": question.keeps_inputs,
        "examples": [_example(question, trial) for trial in trials],
        "mistakes": suspects(question, trials),
        "steps": steps(question, trials),
    }


def _example(question: "Function", trial: Trial) -> dict[str, Any]:
    right = []
    for value, name, fingerprint in zip(trial.right, question.results, trial.fingerprints(question.right), strict=True):
        numbers = None if fingerprint is None else np.asarray(value, float)
        if numbers is not None and name in question.signs:  # Uneven weights, so that no column is undecided.
            numbers = align_signs(numbers, np.sqrt(np.arange(2, numbers.size + 2)).reshape(numbers.shape))
        right.append(numbers)
    return {
        "arguments": store(trial.arguments),
        "right": store(right),
        "not_for": [part for part in question.rules if question.rule_allows(part, None, trial)],
        "within": {part: leeway for part in question.rules if (leeway := _leeway(question, part, trial))},
    }


def _leeway(question: "Function", part: str, trial: Trial) -> float:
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
