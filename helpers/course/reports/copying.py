"""Finds pairs of submissions that share many n-grams (runs of words or tokens) that are rare in their class."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import grade_id
from helpers.checks.notebook.names import local_names
from helpers.course.assignment.model import ProblemSet
from helpers.course.assignment.source import read_notebook
from helpers.course.folder import LECTURES, Course
from helpers.course.gradebook.graded_work import ADDED
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.reports.exercises import counted_cells

PieceKind = Literal["prose", "added", "long", "mistake"]
WORDS_A_RUN, TOKENS_A_RUN = (1, 2, 3), 10
STEM = 5  # letters; rewording changes the ends of words
LONGEST = 10_000  # characters of one piece; a pasted table must not slow the report
TOKEN = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\.?[^\W\d]\w*|\d[\d.]*|\S""")
MOST_SHARING = 6  # What more students have than this, or than a quarter of a small class, is common.
# By kind: how many rare runs two pieces must share to count at all, and to list a pair by themselves.
# A short function has too few: those are alike by nature.
RUNS = {"prose": (3, 20), "added": (5, 25), "long": (18, 35)}
LEAST_SHARE = 0.1  # of the shorter piece, as long texts share something by chance
SAME_CELL, ODD_MISTAKE, KNOWN_MISTAKE = 0.7, 0.4, 0.2


@dataclass(frozen=True)
class Piece:
    """One answer, or one cell that a student added."""

    kind: PieceKind
    place: str  # the question, for the reader
    text: str
    runs: frozenset[str]
    is_named: bool = False  # a mistake that the checks know, so one that others make unaided


def word_runs(text: str) -> frozenset[str]:
    stems = [word[:STEM] for word in re.findall(r"\w+", text.casefold())]
    return frozenset[str]().union(*(_runs(stems, length) for length in WORDS_A_RUN))


def comments_in(code: str) -> str:
    return "\n".join(token for token in TOKEN.findall(code[:LONGEST]) if token.startswith("#"))


def token_runs(code: str) -> frozenset[str]:
    return _runs(tokens(code), TOKENS_A_RUN)


def tokens(code: str) -> list[str]:
    """Split code into tokens, dropping comments and replacing each of its own variables by `name`."""
    code = code[:LONGEST]
    own = {name for statement in syntax.statements(code) for name in local_names(statement)}
    found = (token for token in TOKEN.findall(code) if not token.startswith("#"))
    return ["name" if token in own else token.replace("'", '"') for token in found]


def _runs(items: list[str], length: int) -> frozenset[str]:
    return frozenset(" ".join(items[start : start + length]) for start in range(len(items) - length + 1))


def handed_out(course: Course, problem_set: ProblemSet) -> frozenset[str]:
    """Return the n-grams of the prompts and lectures, which anybody could have taken."""
    lectures = (read_notebook(path) for path in (course.source / LECTURES).glob("*.ipynb"))
    cells = [(cell.cell_type, cell.source) for lecture in lectures for cell in lecture.cells]
    cells += [(template.cell["cell_type"], template.released) for template in problem_set.templates]
    code = (token_runs(text) for kind, text in cells if kind == "code")
    return frozenset[str]().union(*(word_runs(text[:LONGEST]) for _, text in cells), *code)


def pieces_of(problem_set: ProblemSet, outcome: StudentOutcome) -> Iterator[Piece]:
    """Yield the answers and added cells of the attempt that counts."""
    exercise_of = {name: exercise for exercise in problem_set.exercises for name in exercise.stubs}
    place = "At the top"
    for cell in counted_cells(outcome):
        name, text, is_code = grade_id(cell) or "", cell["source"][:LONGEST], cell["cell_type"] == "code"
        if exercise := exercise_of.get(name):
            place = exercise.title
        elif not cell["id"].startswith(ADDED):
            continue
        if not is_code:
            yield Piece("prose", place, text, word_runs(text))
            continue
        yield Piece("prose", place, text, word_runs(comments_in(text)))
        if not exercise:
            yield Piece("added", place, text, token_runs(text))
            continue
        yield Piece("long", place, text, token_runs(text) if "def " in text else frozenset())
        findings = [
            mark.finding for part, mark in outcome.marks.points.items() if part in exercise.parts and mark.finding
        ]
        if any(finding.kind != "unanswered" for finding in findings):
            whole = frozenset([" ".join([name, *tokens(text)])])
            yield Piece("mistake", place, text, whole, is_named=any(finding.mistake for finding in findings))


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


def alike_pairs(course: Course, problem_set: ProblemSet, graded: list[StudentOutcome]) -> list[Pair]:
    """Return the suspicious pairs, the most alike first. A group is never paired with itself."""
    given = handed_out(course, problem_set)
    work = [
        [replace(piece, runs=piece.runs - given) for piece in pieces_of(problem_set, outcome)] for outcome in graded
    ]
    pairs = (Pair(graded[one], graded[other], found) for (one, other), found in similarities(work).items())
    return sorted((pair for pair in pairs if pair.weight >= 1), key=lambda pair: -pair.weight)


def similarities(work: list[list[Piece]]) -> dict[tuple[int, int], list[Similarity]]:
    """Return the similar pieces of each pair of students, by their indices in `work`."""
    holders: dict[str, dict[int, int]] = defaultdict(dict)
    for student, pieces in enumerate(work):
        for index, piece in enumerate(pieces):
            for run in piece.runs:
                holders[run].setdefault(student, index)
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
