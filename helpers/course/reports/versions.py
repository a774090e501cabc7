"""Compares the mean scores of a paper exam's versions."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import mean, stdev

from helpers.course.gradebook.status import StudentOutcome

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class VersionMean:
    letter: str
    students: int
    mean: float
    error: float | None  # the standard error, which one student does not give


@dataclass(frozen=True)
class VersionComparison:
    means: list[VersionMean]
    verdict: str


def compare_versions(outcomes: list[StudentOutcome]) -> VersionComparison | None:
    """Return None unless some of these scores were earned on paper."""
    scores = defaultdict(list)
    for outcome in outcomes:
        if outcome.paper_version and outcome.score is not None:
            scores[outcome.paper_version].append(outcome.score)
    means = [
        VersionMean(letter, len(each), mean(each), stdev(each) / len(each) ** 0.5 if each[1:] else None)
        for letter, each in sorted(scores.items())
    ]
    return VersionComparison(means, _verdict(list(scores.values()))) if means else None


def _verdict(groups: list[list[float]]) -> str:
    if len(groups) < 2 or all(len(set(group)) == 1 for group in groups):
        return "There are too few versions or different scores to test for a difference."
    from scipy.stats import f_oneway

    p = f_oneway(*groups).pvalue
    test = f"one-way ANOVA, {'p < 0.001' if p < 0.001 else f'p = {p:.2g}'}"
    if p >= SIGNIFICANT:
        return f"The means differ by no more than chance explains ({test}). A small class can hide a real difference."
    return f"The means differ by more than chance explains ({test}). Look at who sat each version, and who marked it."
