"""Questions whose answer is a function, tested on inputs that the student has not seen."""

import ast
import inspect
import io
import textwrap
import zlib
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np

from helpers.checks import Check, CheckFailed, KnownMistake, Unanswered
from helpers.checks.check import Outcome, call_on_each, is_same, wrong_count
from helpers.checks.diagnosis.functions import Diagnosis, Task
from helpers.checks.examples import Examples, input_changed
from helpers.checks.failures import Place
from helpers.questions import recording
from helpers.questions.question import HiddenCheck, Mistake, Question
from helpers.questions.recording import Trial

Implementation = Callable[..., Any]
Cases = Callable[[np.random.Generator], dict[str, tuple[Any, ...]]]
"""Seeded inputs: the arguments of each call, under a phrase that describes them. The plainest comes first."""
Rule = Callable[..., None]
"""`rule(check, got, expected, *arguments)` raises CheckFailed unless `got` is right."""
INSTRUCTORS_MODULES = ("key.", "helpers.questions.", "helpers.reference.")


class Function(Question):
    """A question whose answer is a function. It decorates the right implementation, or takes it as `right`.

    - `what` names the result, or each of several. A test cell may check one of those parts alone. A part must equal
      the right one unless it has a `rule`.
    - `cases` takes a numpy generator and returns the hidden inputs, each under a phrase that describes it.
    - `see` is the lecture and the section that a hint cites, and `ban` lists what the answer may not call.
    - `signs` lists the parts whose columns may point the other way.
    - `examples` adds public examples to the new draw of each kind of input in `cases`.
    - With `keeps_inputs`, overwriting an argument fails the first part.

    >>> @Function("variance", cases=lambda rng: {"nine values": (rng.normal(size=9),)}, see=(1, "Variance"))
    ... def variance(x):
    ...     return x.var(ddof=1)
    >>> @variance.mistake("Did you divide by n?")
    ... def over_n(x):
    ...     return x.var()
    >>> variance.check(lambda x: x.var())
    Traceback (most recent call last):
    helpers.checks.failures.KnownMistake: Did you divide by n?...
    """

    kind = "function"

    def __init__(
        self,
        what: str | tuple[str, ...],
        *,
        cases: Cases,
        see: Place,
        ban: Sequence[str] = (),
        signs: Sequence[str] = (),
        examples: Callable[[], dict[str, tuple[Any, ...]]] | None = None,
        keeps_inputs: bool = False,
        right: Implementation | None = None,
    ) -> None:
        super().__init__(right.__name__ if right else "", right, see, ban)
        self.results: tuple[str, ...] = (what,) if isinstance(what, str) else what
        self.signs = tuple(signs)
        self.rules: dict[str, Rule] = {}
        self.make_cases, self.examples, self.keeps_inputs = cases, examples, keeps_inputs

    def __call__(self, right: Implementation) -> Self:
        self.name, self.right = right.__name__, right
        return self

    def mistake(self, hint: str, see: Place | None = None) -> Callable[[Implementation], None]:
        """Decorate a wrong implementation. A student whose results match it is told `hint`, and to read `see`."""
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
        return self.make_cases(np.random.default_rng(zlib.crc32(self.name.encode())))

    def drawn(self, number: int) -> dict[str, tuple[Any, ...]]:
        """Other inputs of the same kinds as the `cases`, for public examples."""
        return self.make_cases(np.random.default_rng([zlib.crc32(self.name.encode()), number]))

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.right).parameters)

    def record(self) -> dict[str, Any]:
        """The public examples and what each known mistake gives on them, for `try_examples`. It holds only values."""
        return recording.record(self, self._public)

    def warm_up(self, record: dict[str, Any]) -> None:
        """Work out once for a class what `check` needs. `record` is what the method of that name gave at release."""
        self._examples, _ = Examples(record), self._task

    def faults(self) -> list[str]:
        names = [mistake.name for mistake in self.mistakes]
        hidden, public = (
            set().union(*(trial.told_apart for trial in trials)) for trials in (self._hidden, self._public)
        )
        found = [f"The mistake {each.name} passes." for each in self.mistakes if not self.parts_failed_by(each.answer)]
        found += [f"The mistakes {a} and {b} give the same." for a, b in combinations(names, 2) if (a, b) not in hidden]
        found += [
            f"The public examples cannot tell {other} from {one or 'the right answer'}."
            for one, other in sorted(hidden - public)
        ]
        shown = {trial.kind for trial in self._public}
        found += [f"No public example is of the hidden kind “{kind}”." for kind in self.cases if kind not in shown]
        if all(any(is_same(trial.arguments, case) for trial in self._public) for case in self.cases.values()):
            found.append("Every hidden case is also a public example. Draw some of them at random.")
        return found

    def check(self, answer: Any, part: str | None = None) -> None:
        """Run the hidden test: raise CheckFailed unless the student's function, or this `part` of it, is right."""
        if part is not None and part not in self.parts:
            raise ValueError(f"{self.name} has no part {part!r}; it has {self.parts}")
        with HiddenCheck(*self.see) as check:
            check.without(self.name, *self.ban)
            right = [trial.right for trial in self._hidden]
            outcomes, changed = call_on_each(check, answer, [*self.cases.values()], self.results, right)
            for trial, outcome in zip(self._hidden, outcomes, strict=True):
                for each in [part] if part else self.parts:
                    if failure := self._failure(check, outcome, trial, each):
                        raise self._explain(failure, answer, outcomes, trial.kind, each)
            if changed and self.keeps_inputs and part in (None, self.parts[0]):
                raise input_changed(self.name, self.parameters[changed[0]])

    def parts_failed_by(self, implementation: Implementation) -> list[str]:
        """Return the parts that one of the key's own implementations fails."""
        tried = [(trial.check, trial.outcome(implementation), trial) for trial in self._hidden]
        return [part for part in self.parts if any(self._failure(*each, part) for each in tried)]

    def rule_allows(self, part: str, outcome: tuple[Any, ...] | None, trial: Trial) -> bool:
        """Return whether a part's rule accepts this outcome. One that accepts None ignores this call's result."""
        with suppress(Exception), np.errstate(all="ignore"):
            self.rules[part](trial.check, outcome and self._bare(outcome), self._bare(trial.right), *trial.arguments)
            return True
        return False

    def _bare(self, results: tuple[Any, ...]) -> Any:
        """Return the results as rules get them: a single one as it is, and several as a tuple."""
        return results[0] if len(self.results) == 1 else results

    def _failure(self, check: Check, got: Outcome, trial: Trial, part: str) -> CheckFailed | None:
        """Return what is wrong with this part of an outcome, if anything."""
        if isinstance(got, CheckFailed):
            is_excused = part in self.rules and not isinstance(got, Unanswered) and self.rule_allows(part, None, trial)
            return None if is_excused else got
        failure = self._compare(check, got, trial, part, self.rules.get(part))
        # A rule may tie a part to another. If that other is at fault, the right value still earns this one.
        if failure and part in self.rules and part in self.results and not self._compare(check, got, trial, part):
            others = [other for other in self.results if other != part]
            if any(self._compare(check, got, trial, other, self.rules.get(other)) for other in others):
                return None
        return failure

    def _compare(
        self, check: Check, got: tuple[Any, ...], trial: Trial, part: str, rule: Rule | None = None
    ) -> CheckFailed | None:
        own = dict(zip(self.results, got, strict=True)).get(part, self._bare(got))
        if own is None:
            return wrong_count(self.results)
        try:
            with np.errstate(all="ignore"):
                if rule:
                    rule(check, self._bare(got), self._bare(trial.right), *trial.arguments)
                else:
                    check.close(own, trial.right[self.results.index(part)], part, signs=part in self.signs)
        except CheckFailed as failure:
            return failure
        return None

    def _explain(self, failure: CheckFailed, answer: Any, outcomes: list[Outcome], case: str, part: str) -> CheckFailed:
        """Return the known mistake that fits, or else a public example that fails, or else the kind of input."""
        if isinstance(failure, Unanswered) or any(failure.sentence == mistake.hint for mistake in self.mistakes):
            return failure
        diagnosis = Diagnosis(self._task, outcomes, part)
        if cause := diagnosis.cause():
            return cause
        if isinstance(failure, KnownMistake) and failure in outcomes:
            return failure
        with redirect_stdout(io.StringIO()):
            public, _ = self._examples.run(Check(*self.see), answer)
        shown = self._examples.shown(public, part, diagnosis.pattern())
        return shown or CheckFailed(f"Tested on {case}. {failure.sentence}", failure.see)

    @cached_property
    def _hidden(self) -> list[Trial]:
        return [Trial(self, arguments, kind) for kind, arguments in self.cases.items()]

    @cached_property
    def _public(self) -> list[Trial]:
        return recording.public_trials(self, self._hidden)

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self.record())

    @cached_property
    def _task(self) -> Task:
        check = HiddenCheck(*self.see)
        return Task(
            self.name,
            self.parameters,
            self.results,
            self.signs,
            list(self.cases.values()),
            [trial.right for trial in self._hidden],
            lambda outcome, case, part: self._failure(check, outcome, self._hidden[case], part),
            recording.candidates(self, self._hidden),
        )

    def cell(self, answer: Any) -> str:
        return "\n\n\n".join(_definitions(answer, self.name))


def _definitions(function: Implementation, name: str) -> list[str]:
    """The function's source under this name, after that of our own plain functions that it calls."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.name, definition.decorator_list, definition.returns = name, [], None
    for argument in definition.args.args:
        argument.annotation = None
    used = {node.id: function.__globals__.get(node.id) for node in ast.walk(definition) if isinstance(node, ast.Name)}
    needed = [
        source
        for called, value in used.items()
        if inspect.isfunction(value) and value is not function and _is_copied(value, function)
        for source in _definitions(value, called)
    ]
    return [*dict.fromkeys(needed), ast.unparse(definition)]


def _is_copied(called: Implementation, caller: Implementation) -> bool:
    """Return whether the called function is one that a student's notebook could not import."""
    return called.__module__ == caller.__module__ or called.__module__.startswith(INSTRUCTORS_MODULES)
