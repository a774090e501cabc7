"""Finds out why a function is wrong. The visible and the hidden test both do it here, each on its own inputs."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, combinations, permutations, takewhile
from typing import Any, TypedDict

import numpy as np

from helpers.checks import history
from helpers.checks.check import Check, returning
from helpers.checks.edits import Edit, common_slips, other_slips
from helpers.checks.failures import CheckFailed, KnownMistake
from helpers.checks.outcomes import Fingerprint, Measured, Outcome, combined, measure, numbers_in, outcome_of
from helpers.checks.patterns import pattern_in
from helpers.checks.repairs import Budget, Code, both

Fingerprints = list[list[Fingerprint]]
"""For each input, one for each result."""


class Suspect(TypedDict):
    """A known mistake, as values: the parts that it fails, whether it changes its input, and what it gives."""

    id: str
    hint: str
    see: list[Any]
    fails: list[str]
    overwrites: bool
    results: Fingerprints


@dataclass(frozen=True)
class Task:
    """What a function should do on some inputs. `failure(outcome, case, part)` marks one part on one of them.

    `steps` has, for each value on the way to the right result, its fingerprint on each input.
    """

    name: str
    parameters: Sequence[str]
    results: Sequence[str]
    signs: Sequence[str]
    inputs: Sequence[Sequence[Any]]
    right: Sequence[tuple[Any, ...]]
    failure: Callable[[Outcome, int, str], CheckFailed | None]
    suspects: Sequence[Suspect]
    steps: Sequence[list[Fingerprint]]
    # What the variants of the latest function gave, since each of its parts asks again.
    reruns: dict[str, dict[tuple[str, int], Outcome]] = field(default_factory=dict)

    def run(self, check: Check, function: Callable[..., Any], case: int) -> Outcome:
        return outcome_of(check, function, self.inputs[case], self.results, self.right[case])


class Diagnosis:
    """A function that fails `part` of a task."""

    def __init__(self, task: Task, check: Check, function: Any, outcomes: Sequence[Outcome], part: str) -> None:
        self.task, self.check, self.function, self.outcomes, self.part = task, check, function, outcomes, part
        self.failing = [case for case, outcome in enumerate(outcomes) if task.failure(outcome, case, part)]
        self.cases = self.failing + [case for case in range(len(outcomes)) if case not in self.failing]
        self.everything = range(len(task.results))
        self.places = [task.results.index(part)] if part in task.results else self.everything
        self.suspects = [each for each in task.suspects if part in each["fails"]]

    def finding(self, *, may_rerun: bool = True) -> KnownMistake | None:
        """The best-founded explanation. Each must account for every input."""
        self.budget, self.rerun = Budget(), history.rerunner(self.function) if may_rerun else None
        explanations = chain(
            (_named(each) for each in self.same_as() if each["overwrites"] and each in self.suspects),
            self._repaired(lambda code: code.slips.of_origin(), self.task.results),
            self._repaired_constant(),
            self._known(self.everything),
            self._wrong_order(),
            self._repaired(_likely, self.task.results),
            self._repaired(_unlikely, self.task.results),
            self._repaired(_likely, [self.part]) if self._is_exact else (),
            self._known(self.places),
            self._two_known(),
            self._repaired(lambda code: code.slips.of_omission(), self.task.results),
            self._unread_argument(),
            self._repaired(lambda code: chain(code.slips.of_origin(), _likely(code)), [self.part]),
            self._repaired(_unlikely, [self.part]) if self._is_exact else (),
            self._repaired_to_known(),
            self._repaired_twice(),
            self._stopped_early(),
            self._pattern(),
        )
        return next(explanations, None)

    @cached_property
    def measured(self) -> list[list[Measured]]:
        return [self._measure(outcome) for outcome in self.outcomes]

    def same_as(self) -> list[Suspect]:
        """The known mistakes that give every result as the function does."""
        return [each for each in self.task.suspects if self._fits(self.measured, each["results"], self.everything)]

    def _measure(self, outcome: Outcome) -> list[Measured]:
        return measure(outcome, self.task.results, self.task.signs)

    def _fits(self, ours: list[list[Measured]], theirs: Fingerprints, places: Sequence[int]) -> bool:
        """Whether these results match on every input that is evidence, which half, and a failing one, must be."""
        matched = set()
        for case, (measured, fingerprints) in enumerate(zip(ours, theirs, strict=True)):
            for place in places:
                seen, known = measured[place], fingerprints[place]
                if known is not None and seen.matches(known):
                    matched |= {case} if place in self.places else set()
                elif isinstance(seen.fingerprint, list) and isinstance(known, list):
                    return False
        comparable = sum(any(each[place] is not None for place in self.places) for each in theirs)
        return 2 * len(matched) >= comparable and not matched.isdisjoint(self.failing)

    def _known(self, places: Sequence[int]) -> Iterator[KnownMistake]:
        fitting = [each for each in self.suspects if self._fits(self.measured, each["results"], places)]
        support = [
            sum(
                seen.matches(known)
                for pair in zip(self.measured, each["results"], strict=True)
                for seen, known in zip(*pair, strict=True)
            )
            for each in fitting
        ]
        best = [each for each, count in zip(fitting, support, strict=True) if count == max(support)]
        if len(best) == 1:
            yield _named(best[0])

    @cached_property
    def _is_count(self) -> bool:
        """Small whole numbers are easily equal by chance."""
        return all(
            not (np.asarray(right[place], float) % 1).any() for right in self.task.right for place in self.places
        )

    @property
    def _is_exact(self) -> bool:
        """Whether this part alone is evidence for an edit. A count, or a mere property of the results, is not."""
        return self.part in self.task.results and not self._is_count

    def _two_known(self) -> Iterator[KnownMistake]:
        """One mistake's factor or offset on top of another's result."""
        right = [[each.fingerprint for each in self._measure(outcome)] for outcome in self.task.right]
        fitting = [
            (one, other)
            for one, other in combinations([] if self._is_count else self.suspects, 2)
            for way in ("factor", "offset")
            if self._fits(self.measured, combined(one["results"], other["results"], right, way), self.places)
        ]
        is_one_enough = any(self._fits(self.measured, each["results"], self.places) for each in self.suspects)
        if len({(one["id"], other["id"]) for one, other in fitting}) == 1 and not is_one_enough:
            yield together(*map(_named, fitting[0]))

    def _wrong_order(self) -> Iterator[KnownMistake]:
        names = self.task.results
        for order in list(permutations(self.everything))[1:120]:
            turned = [
                each if isinstance(each, CheckFailed) else tuple(each[place] for place in order)
                for each in self.outcomes
            ]
            if self._passes(turned.__getitem__, names):
                sentence = f"Your results are right, but in the wrong order. End with {returning(names)}."
                yield KnownMistake(sentence, mistake="wrong_order")

    def _passes(self, outcome: Callable[[int], Outcome], parts: Sequence[str]) -> bool:
        return not any(
            self.task.failure(outcome(case), case, part) for case in self.cases for part in {*parts, self.part}
        )

    @cached_property
    def written(self) -> Code | None:
        return Code.of_function(self.task.name)

    @cached_property
    def code(self) -> Code | None:
        """The student's source, if running it again gives what the function gave."""
        if self.written is None or self.rerun is None:
            return None
        identity = repr((self.written.source, self.measured))
        if identity not in self.task.reruns:
            self.task.reruns.clear()
        self.known_reruns = self.task.reruns.setdefault(identity, {})
        again, before = self._measure(self._run(self.written, self.cases[0])), self.measured[self.cases[0]]
        pairs = zip(again, before, strict=True)
        is_same = all(old.fingerprint is None or new.matches(old.fingerprint) for new, old in pairs)
        return self.written if is_same else None

    def _run(self, code: Code, case: int) -> Outcome:
        if (code.source, case) not in self.known_reruns:
            if not self.rerun or not self.budget.allows_another():
                return CheckFailed("")
            variant = partial(_call, self.rerun, code)
            self.known_reruns[code.source, case] = self.task.run(self.check, variant, case)
        return self.known_reruns[code.source, case]

    def _variants(self, edits: Callable[[Code], Iterator[Edit]]) -> Iterator[Code]:
        return takewhile(lambda _: not self.budget.is_spent, self.code.variants(edits) if self.code else ())

    def _right_among(self, variants: Iterable[Code], parts: Sequence[str]) -> Iterator[KnownMistake]:
        return (each.finding() for each in variants if self._passes(partial(self._run, each), parts))

    def _repaired(self, edits: Callable[[Code], Iterator[Edit]], parts: Sequence[str]) -> Iterator[KnownMistake]:
        yield from self._right_among(self._variants(edits), parts)

    def _repaired_constant(self) -> Iterator[KnownMistake]:
        """Many slips give one count for every input, so a known mistake that does too is the weaker evidence."""
        if self._is_count and all(each == self.measured[0] for each in self.measured):
            yield from self._repaired(lambda code: chain(_likely(code), code.slips.of_omission()), self.task.results)

    def _half_repaired(self) -> Iterator[Code]:
        """The variants that mend a common slip, and so change a result that was wrong without breaking it."""
        case = self.cases[0]
        for variant in self._variants(lambda code: chain(code.slips.of_origin(), _likely(code))):
            if not isinstance(outcome := self._run(variant, case), CheckFailed):
                after = self._measure(outcome)
                if not all(after[place].matches(self.measured[case][place].fingerprint) for place in self.places):
                    yield variant

    def _repaired_to_known(self) -> Iterator[KnownMistake]:
        case = self.cases[0]
        for variant in () if self._is_count else self._half_repaired():
            first = self._measure(self._run(variant, case))
            for each in self.suspects:
                if all(first[place].matches(each["results"][case][place]) for place in self.places):
                    after = [self._measure(self._run(variant, other)) for other in range(len(self.outcomes))]
                    if self._fits(after, each["results"], self.everything):
                        yield together(_named(each), variant.finding())

    def _repaired_twice(self) -> Iterator[KnownMistake]:
        for variant in () if self._is_count else self._half_repaired():
            if self.budget.allows_another():
                with suppress(SyntaxError):
                    yield from self._right_among(variant.variants(_likely), self.task.results)

    def _unread_argument(self) -> Iterator[KnownMistake]:
        if self.written is None or any(
            isinstance(node, ast.Name) and node.id == "locals" for node in ast.walk(self.written.tree)
        ):
            return
        slips = self.written.slips
        if not slips.unread or len(slips.parameters) != len(self.task.parameters):
            return
        sentence = f"`{self.task.name}` never uses its argument `{slips.unread[0]}`."
        if slips.outside:
            sentence += f" It reads `{slips.outside[0]}` from the notebook, which stays the same whatever it is given."
        yield KnownMistake(sentence, mistake="global_used" if slips.outside else "argument_ignored")

    def _stopped_early(self) -> Iterator[KnownMistake]:
        for place in self.places:
            name = self.task.results[place]
            ours = [measure(each, self.task.results, ()) for each in self.outcomes]
            for parameter, values in zip(self.task.parameters, zip(*self.task.inputs, strict=False), strict=False):
                given = [[measure((value,), [name], ())[0].fingerprint] * len(self.everything) for value in values]
                if self._fits(ours, given, [place]):
                    sentence = f"For the {name} you return `{parameter}` just as it was given."
                    yield KnownMistake(sentence, mistake="input_returned")
            for step in self.task.steps:
                if self._fits(ours, [[each] * len(self.everything) for each in step], [place]):
                    sentence = (
                        f"What you return for the {name} is a value on the way there. At least one step is missing."
                    )
                    yield KnownMistake(sentence, mistake="intermediate")

    def _pattern(self) -> Iterator[KnownMistake]:
        for place in () if self._is_count and len(self.failing) < 3 else self.places:
            name = self.task.results[place]
            seen = [
                (given, right, arguments)
                for outcome, results, arguments in zip(self.outcomes, self.task.right, self.task.inputs, strict=True)
                if not isinstance(outcome, CheckFailed)
                and (given := numbers_in(outcome[place])) is not None
                and (right := numbers_in(results[place])) is not None
            ]
            if 2 * len(seen) > len(self.outcomes) and (
                found := pattern_in(seen, name, self.task.parameters, name in self.task.signs)
            ):
                yield found


def _call(rerun: history.Rerun, code: Code, *arguments: Any) -> Any:
    return rerun(code.source, code.name, arguments)


def _likely(code: Code) -> Iterator[Edit]:
    return chain(common_slips(code.tree), code.slips.of_arguments(), code.slips.of_preparation(), code.slips.of_order())


def _unlikely(code: Code) -> Iterator[Edit]:
    return chain(code.slips.of_variables(), other_slips(code.tree))


def _named(suspect: Suspect) -> KnownMistake:
    lecture, section = suspect["see"]
    return KnownMistake(suspect["hint"], (lecture, section), suspect["id"])


def together(one: KnownMistake, other: KnownMistake) -> KnownMistake:
    return KnownMistake(both(one.sentence, other.sentence), one.see, f"{one.mistake}+{other.mistake}")
