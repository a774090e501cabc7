"""Finds out why a function is wrong. The visible and the hidden test both do it here, each on its own inputs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from helpers.checks.check import Check
from helpers.checks.failures import CheckFailed, KnownMistake
from helpers.checks.outcomes import Fingerprint, Measured, Outcome, measure, outcome_of


class Suspect(TypedDict):
    """A known mistake, as values: the parts that it fails, and on each input a fingerprint of each result."""

    id: str
    hint: str
    see: list[Any]
    fails: list[str]
    results: list[list[Fingerprint]]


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
    suspects: Sequence[Suspect]

    def run(self, check: Check, function: Callable[..., Any], case: int) -> Outcome:
        return outcome_of(check, function, self.inputs[case], self.results, self.right[case])


class Diagnosis:
    """A function that fails `part` of a task."""

    def __init__(self, task: Task, check: Check, function: Any, outcomes: Sequence[Outcome], part: str) -> None:
        self.task, self.check, self.function, self.outcomes, self.part = task, check, function, outcomes, part
        self.failing = [case for case, outcome in enumerate(outcomes) if task.failure(outcome, case, part)]
        self.measured = [measure(outcome, task.results, task.signs) for outcome in outcomes]
        self.everything = range(len(task.results))

    def finding(self) -> KnownMistake | None:
        return next(self._known(), None)

    def same_as(self) -> list[Suspect]:
        """The known mistakes that give every result as the function does."""
        return [each for each in self.task.suspects if self._fits(self.measured, each["results"], self.everything)]

    def _known(self) -> Iterator[KnownMistake]:
        fitting = [each for each in self.same_as() if self.part in each["fails"]]
        if len(fitting) == 1:
            yield _named(fitting[0])

    def _fits(self, ours: list[list[Measured]], theirs: list[list[Fingerprint]], places: Sequence[int]) -> bool:
        """Whether these results match on every input that is evidence, which most, and a failing one, must be."""
        matched = set()
        for case, (measured, fingerprints) in enumerate(zip(ours, theirs, strict=True)):
            for place in places:
                seen, known = measured[place], fingerprints[place]
                if known is not None and seen.matches(known):
                    matched.add(case)
                elif known is not None and isinstance(seen.fingerprint, list) and isinstance(known, list):
                    return False
        return 2 * len(matched) >= len(ours) and not matched.isdisjoint(self.failing)


def _named(suspect: Suspect) -> KnownMistake:
    lecture, section = suspect["see"]
    return KnownMistake(suspect["hint"], (lecture, section), suspect["id"])
