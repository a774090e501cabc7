"""Finds the pairs of submissions that share enough of what is rare in their class."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

from helpers.course.assignment.model import ProblemSet
from helpers.course.folder import Course
from helpers.course.gradebook.marks import Marks
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.reports.copying.pieces import handed_out, pieces_of
from helpers.course.reports.copying.traces import Piece, tokens

MOST_SHARING = 6  # What more students have than this, or than a quarter of a small class, is common.
# By kind: how many rare runs two pieces must share to count at all, and to list a pair by themselves.
# A short function has too few: those are alike by nature.
RUNS = {"prose": (3, 20), "added": (5, 25), "long": (18, 35)}
LEAST_SHARE = 0.1  # of the shorter piece, as long texts share something by chance
SAME_CELL, ODD_MISTAKE, KNOWN_MISTAKE = 0.7, 0.4, 0.2


@dataclass(frozen=True)
class Similarity:
    one: Piece
    other: Piece
    weight: float  # A pair is listed when its weights add up to 1.


@dataclass(frozen=True)
class Pair:
    one: StudentOutcome
    other: StudentOutcome
    similarities: list[Similarity]

    @property
    def weight(self) -> float:
        return sum(similarity.weight for similarity in self.similarities)


def alike_pairs(
    course: Course, problem_set: ProblemSet, graded: list[StudentOutcome], marks: dict[str, Marks]
) -> list[Pair]:
    """The most alike first. A group has one submission, so it is never paired with itself."""
    given, graded = handed_out(course, problem_set), [outcome for outcome in graded if outcome.notebook]
    work = [
        [replace(piece, runs=piece.runs - given) for piece in pieces_of(problem_set, outcome, marks[outcome.student])]
        for outcome in graded
    ]
    pairs = (Pair(graded[one], graded[other], found) for (one, other), found in similarities(work).items())
    return sorted((pair for pair in pairs if pair.weight >= 1), key=lambda pair: -pair.weight)


def similarities(work: list[list[Piece]]) -> dict[tuple[int, int], list[Similarity]]:
    """By the places in `work` of two students."""
    holders: dict[str, dict[int, int]] = defaultdict(dict)
    for student, pieces in enumerate(work):
        for place, piece in enumerate(pieces):
            for run in piece.runs:
                holders[run].setdefault(student, place)
    most = max(2, min(MOST_SHARING, len(work) // 4))
    shared: dict[tuple[tuple[int, int], tuple[int, int]], float] = defaultdict(float)
    for held in (held for held in holders.values() if len(held) <= most):
        for pair in combinations(held.items(), 2):
            shared[pair] += (len(held) - 1) ** -0.5  # A run counts fully if these two alone have it.
    found = defaultdict(list)
    for ((one, first), (other, second)), runs in sorted(shared.items()):
        if weight := _weight(work[one][first], work[other][second], runs):
            found[one, other].append(Similarity(work[one][first], work[other][second], weight))
    return found


def _weight(one: Piece, other: Piece, runs: float) -> float:
    if one.kind == "mistake":
        return KNOWN_MISTAKE if one.is_named else ODD_MISTAKE
    fewest, enough = RUNS[one.kind]
    if one.kind == "added" and runs >= 2 and tokens(one.text) == tokens(other.text):
        return max(SAME_CELL, runs / enough)
    return runs / enough if runs >= max(fewest, LEAST_SHARE * min(len(one.runs), len(other.runs))) else 0.0
