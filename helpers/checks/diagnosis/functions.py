"""Finds out why a function is wrong. The visible and the hidden test both do it here, each on its own inputs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, permutations
from typing import Any, TypedDict

import numpy as np

from helpers.checks.check import Outcome, returning
from helpers.checks.diagnosis.fingerprints import Fingerprint, Measured, combined, measure
from helpers.checks.diagnosis.relations import pattern_in
from helpers.checks.executed_code import definition_of, notebook_variables, unused_parameters
from helpers.checks.failures import CheckFailed, KnownMistake
from helpers.checks.numbers import numbers_in

Fingerprints = list[list[Fingerprint]]
"""For each input, one for each result."""


class CandidateMistake(TypedDict):
    """A known mistake, as values: the parts that it fails, whether it changes its input, and what it gives."""

    id: str
    hint: str
    see: list[Any]
    fails: list[str]
    overwrites: bool
    results: Fingerprints


@dataclass(frozen=True)
class Task:
    """What a function should do on some inputs. `failure(outcome, case, part)` marks one part on one of them."""

    name: str
    parameters: Sequence[str]
    results: Sequence[str]
    signs: Sequence[str]
    inputs: Sequence[Sequence[Any]]
    right: Sequence[tuple[Any, ...]]
    failure: Callable[[Outcome, int, str], CheckFailed | None]
    candidates: Sequence[CandidateMistake]


class Diagnosis:
    """Explains the outcomes of a function that fails `part` of a task. It never calls the function."""

    def __init__(self, task: Task, outcomes: Sequence[Outcome], part: str) -> None:
        self.task, self.outcomes, self.part = task, outcomes, part
        self.failing = [case for case, outcome in enumerate(outcomes) if task.failure(outcome, case, part)]
        self.everything = range(len(task.results))
        self.indices = [task.results.index(part)] if part in task.results else self.everything
        self.candidates = [each for each in task.candidates if part in each["fails"]]

    def cause(self) -> KnownMistake | None:
        """Return the best-founded explanation that accounts for every input, or None."""
        explanations = chain(
            (_named(each) for each in self.same_as() if each["overwrites"] and each in self.candidates),
            self._known(self.everything),
            self._wrong_order(),
            self._known(self.indices),
            self._two_known(),
            self._unread_argument(),
        )
        return next(explanations, None)

    @cached_property
    def measured(self) -> list[list[Measured]]:
        return [self._measure(outcome) for outcome in self.outcomes]

    def same_as(self) -> list[CandidateMistake]:
        """Return the known mistakes that give every result as the function does."""
        return [each for each in self.task.candidates if self._fits(self.measured, each["results"], self.everything)]

    def _measure(self, outcome: Outcome) -> list[Measured]:
        return measure(outcome, self.task.results, self.task.signs)

    def _fits(self, ours: list[list[Measured]], theirs: Fingerprints, indices: Sequence[int]) -> bool:
        """Return whether the results with these indices are those of a known mistake.

        They must never be other numbers, and must match on half of the inputs, among them one that fails.
        """
        matched = set()
        for case, (measured, fingerprints) in enumerate(zip(ours, theirs, strict=True)):
            for index in indices:
                seen, known = measured[index], fingerprints[index]
                if known is not None and seen.matches(known):
                    matched |= {case} if index in self.indices else set()
                elif isinstance(seen.fingerprint, list) and isinstance(known, list):
                    return False
        comparable = sum(any(each[index] is not None for index in self.indices) for each in theirs)
        return 2 * len(matched) >= comparable and not matched.isdisjoint(self.failing)

    def _known(self, indices: Sequence[int]) -> Iterator[KnownMistake]:
        fitting = [each for each in self.candidates if self._fits(self.measured, each["results"], indices)]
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
        """Whether the right results are whole numbers, which are easily equal by chance."""
        return all(
            not (np.asarray(right[index], float) % 1).any() for right in self.task.right for index in self.indices
        )

    def _two_known(self) -> Iterator[KnownMistake]:
        """Yield the one pair of known mistakes, if there is one, that together give these results."""
        right = [[each.fingerprint for each in self._measure(outcome)] for outcome in self.task.right]
        fitting = [
            (one, other)
            for one, other in combinations([] if self._is_count else self.candidates, 2)
            for way in ("factor", "offset")
            if self._fits(self.measured, combined(one["results"], other["results"], right, way), self.indices)
        ]
        is_one_enough = any(self._fits(self.measured, each["results"], self.indices) for each in self.candidates)
        if len({(one["id"], other["id"]) for one, other in fitting}) == 1 and not is_one_enough:
            yield _together(*map(_named, fitting[0]))

    def _wrong_order(self) -> Iterator[KnownMistake]:
        names = self.task.results
        for order in list(permutations(self.everything))[1:120]:
            turned = [
                each if isinstance(each, CheckFailed) else tuple(each[index] for index in order)
                for each in self.outcomes
            ]
            parts = {*names, self.part}
            if not any(self.task.failure(each, case, part) for case, each in enumerate(turned) for part in parts):
                sentence = f"Your results are right, but in the wrong order. End with {returning(names)}."
                yield KnownMistake(sentence, mistake="wrong_order")

    def _unread_argument(self) -> Iterator[KnownMistake]:
        function = definition_of(self.task.name)
        if (
            function
            and len(function.args.args) == len(self.task.parameters)
            and (unused := unused_parameters(function))
        ):
            sentence = f"`{self.task.name}` never uses its argument `{unused[0]}`."
            note = outside_variables(self.task.name)
            yield KnownMistake(sentence + note, mistake="global_used" if note else "argument_ignored")

    def pattern(self) -> KnownMistake | None:
        """Describe how the results differ from the right ones, if they do so in one way on every input."""
        return next(chain(self._input_returned(), self._relation()), None)

    def _input_returned(self) -> Iterator[KnownMistake]:
        ours = [measure(each, self.task.results, ()) for each in self.outcomes]
        for index in self.indices:
            name = self.task.results[index]
            for parameter, values in zip(self.task.parameters, zip(*self.task.inputs, strict=False), strict=False):
                given = [[measure((value,), [name], ())[0].fingerprint] * len(self.everything) for value in values]
                if self._fits(ours, given, [index]):
                    sentence = f"For the {name} you return `{parameter}` just as it was given."
                    yield KnownMistake(sentence, mistake="input_returned")

    def _relation(self) -> Iterator[KnownMistake]:
        for index in () if self._is_count and len(self.failing) < 3 else self.indices:
            name = self.task.results[index]
            seen = [
                (given, right, arguments)
                for outcome, results, arguments in zip(self.outcomes, self.task.right, self.task.inputs, strict=True)
                if not isinstance(outcome, CheckFailed)
                and (given := numbers_in(outcome[index])) is not None
                and (right := numbers_in(results[index])) is not None
            ]
            if 2 * len(seen) > len(self.outcomes) and (
                found := pattern_in(seen, name, self.task.parameters, name in self.task.signs)
            ):
                yield found


def outside_variables(name: str) -> str:
    """Return a sentence on the notebook's variables that the function of this name reads, or ""."""
    function = definition_of(name)
    outside = " and ".join(f"`{each}`" for each in notebook_variables(function)[:3]) if function else ""
    return outside and f" Your function reads {outside} from the notebook, whatever it is given."


def _named(candidate: CandidateMistake) -> KnownMistake:
    lecture, section = candidate["see"]
    return KnownMistake(candidate["hint"], (lecture, section), candidate["id"])


def _together(one: KnownMistake, other: KnownMistake) -> KnownMistake:
    sentence = f"Two things are wrong. First: {one.sentence} Second: {other.sentence}"
    return KnownMistake(sentence, one.see, f"{one.mistake}+{other.mistake}")
