"""Questions whose answer is a function, tested on inputs that the student has not seen."""

import ast
import inspect
import textwrap
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import numpy as np

from helpers.checks import Check, CheckFailed, KnownMistake, Unanswered
from helpers.checks.failures import Place
from helpers.reference.question import HiddenCheck, Mistake, Question

Implementation = Callable[..., Any]
Cases = Callable[[np.random.Generator], dict[str, tuple[Any, ...]]]
"""Seeded inputs: the arguments of each call, under a phrase that describes them. The plainest comes first."""
Rule = Callable[..., None]
"""`rule(check, got, expected, *arguments)` raises CheckFailed unless `got` is right."""


class Function(Question):
    """Decorates the right implementation.

    `what` names the result, or each of several results; a test cell may check one of those parts alone. A part must
    equal the right one unless it has a `rule`. `signs` lists the parts whose columns may point the other way.
    """

    def __init__(
        self,
        what: str | tuple[str, ...],
        *,
        cases: Cases,
        see: Place,
        ban: Sequence[str] = (),
        signs: Sequence[str] = (),
    ) -> None:
        super().__init__("", None, see, ban)
        self.results = (what,) if isinstance(what, str) else what
        self.signs = tuple(signs)
        self.rules: dict[str, Rule] = {}
        self._make_cases = cases
        self._outcomes: dict[tuple[Implementation, str], Any] = {}

    def __call__(self, right: Implementation) -> Self:
        self.name, self.right = right.__name__, right
        return self

    def mistake(self, hint: str, see: Place | None = None) -> Callable[[Implementation], None]:
        """Decorates a wrong implementation."""
        return lambda wrong: self.mistakes.append(Mistake(wrong.__name__, wrong, hint, see or self.see))

    def alternative(self, implementation: Implementation) -> None:
        """Decorates another right implementation."""
        self.alternatives.append(implementation)

    def rule(self, part: str) -> Callable[[Rule], None]:
        """Decorates the rule for a part that has more than one right value."""
        return lambda rule: self.rules.update({part: rule})

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys([*self.results, *self.rules]))

    @cached_property
    def cases(self) -> dict[str, tuple[Any, ...]]:
        return self._make_cases(np.random.default_rng(zlib.crc32(self.name.encode())))

    def check(self, answer: Any, part: str | None = None) -> None:
        if part is not None and part not in self.parts:
            raise ValueError(f"{self.name} has no part {part!r}; it has {self.parts}")
        with HiddenCheck(*self.see) as check:
            check.without(self.name, *self.ban)
            for case in self.cases:
                got = self._run(check, answer, case)
                for each in [part] if part else self.parts:
                    if failure := self._failure(check, got, case, each):
                        raise self._explain(check, failure, answer, got, case, each)

    def _run(self, check: Check, implementation: Implementation, case: str) -> Any:
        """The result, or the failure that came instead."""
        try:
            return self._read(check, check.call(implementation, *self.cases[case]))
        except CheckFailed as failure:
            return failure

    def _read(self, check: Check, result: Any) -> Any:
        return check.unpack(result, *self.results) if len(self.results) > 1 else result

    def _outcome(self, check: Check, implementation: Implementation, case: str) -> Any:
        """`_run` for our own implementations, which give every student the same."""
        if (implementation, case) not in self._outcomes:
            self._outcomes[implementation, case] = self._run(check, implementation, case)
        return self._outcomes[implementation, case]

    def _pick(self, result: Any, part: str) -> Any:
        return result[self.results.index(part)] if len(self.results) > 1 and part in self.results else result

    def _failure(self, check: Check, got: Any, case: str, part: str) -> CheckFailed | None:
        if isinstance(got, CheckFailed):
            return got
        expected = self._outcome(check, self.right, case)
        try:
            with np.errstate(all="ignore"):
                if part in self.rules:
                    self.rules[part](check, got, expected, *self.cases[case])
                else:
                    check.close(self._pick(got, part), self._pick(expected, part), part, signs=part in self.signs)
        except CheckFailed as failure:
            return failure
        return None

    def _explain(self, check: Check, failure: CheckFailed, answer: Any, got: Any, case: str, part: str) -> CheckFailed:
        """The hint of the known mistake that fails in the very same way, or else what was seen."""
        if isinstance(failure, Unanswered | KnownMistake):
            return failure
        evidence, suspects = {case: got}, []
        if isinstance(got, int | np.integer):  # On one input, two wrong counts are easily equal by chance.
            evidence |= {other: self._run(check, answer, other) for other in self.cases if other != case}
        for mistake in self.mistakes:
            theirs = self._outcome(check, mistake.answer, case)
            if self._failure(check, theirs, case, part) and all(
                self._same(check, seen, self._outcome(check, mistake.answer, each), part)
                for each, seen in evidence.items()
            ):
                suspects.append((sum(self._same(check, got, theirs, other) for other in self.parts), mistake))
        if suspects:
            return max(suspects, key=lambda suspect: suspect[0])[1].failure()
        return CheckFailed(f"Tested on {case}. {failure.sentence}", failure.see)

    def _same(self, check: Check, got: Any, theirs: Any, part: str) -> bool:
        if isinstance(got, CheckFailed) or isinstance(theirs, CheckFailed):
            errors = [getattr(outcome, "__cause__", None) for outcome in (got, theirs)]
            return None not in errors and str(errors[0]) == str(errors[1])
        return self._alike(check, got, theirs, part)

    def _alike(self, check: Check, got: Any, theirs: Any, part: str) -> bool:
        if part not in self.results:
            return all(self._alike(check, got, theirs, each) for each in self.results)
        with suppress(CheckFailed):
            ours, other = (check.numbers(self._pick(result, part), part) for result in (got, theirs))
            if part in self.signs:  # Both are wrong already; this only names the mistake.
                ours, other = abs(ours), abs(other)
            check.close(ours, other, part)
            return True
        return False

    def cell(self, answer: Any) -> str:
        return "\n\n\n".join(_definitions(answer, self.name))


def _definitions(function: Implementation, name: str) -> list[str]:
    """The function's source under this name, after that of the plain functions of its module that it calls."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.name, definition.decorator_list, definition.returns = name, [], None
    for argument in definition.args.args:
        argument.annotation = None
    used = {node.id: function.__globals__.get(node.id) for node in ast.walk(definition) if isinstance(node, ast.Name)}
    needed = [
        source
        for called, value in used.items()
        if inspect.isfunction(value) and value.__module__ == function.__module__ and value is not function
        for source in _definitions(value, called)
    ]
    return [*dict.fromkeys(needed), ast.unparse(definition)]
