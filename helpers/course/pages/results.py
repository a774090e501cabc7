"""How one student did on each question: their autograded notebook joined to their marks."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from helpers.checks.handin_cells import Cell, digest, grade_id
from helpers.course.assignment.exercises import Exercise
from helpers.course.assignment.model import ProblemSet
from helpers.course.errors import CourseError
from helpers.course.gradebook.marks import Mark, Marks

State = Literal["full", "partial", "none", "unanswered", "unmarked"]

NAMED = ("KnownMistake", "NotAllowed")
FIT_TO_SHOW = ("CheckFailed", "Unanswered", *NAMED)
UNEXPLAINED = "The checks could not be completed on this answer. Does it have the form that the question asks for?"
READING = re.compile(r" See lecture (\d+), “([^“”]+)”\.\Z")
BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")
LONGEST_MESSAGE = 1_000
MOST_FIGURES = 4
LARGEST_FIGURE = 2_000_000


@dataclass(frozen=True, order=True)
class Reading:
    lecture: int
    section: str


@dataclass(frozen=True)
class Finding:
    """Why a check failed."""

    kind: str
    sentence: str
    reading: Reading | None = None


@dataclass(frozen=True)
class Part:
    label: str
    mark: Mark
    is_written: bool
    finding: Finding | None


@dataclass(frozen=True)
class Answer:
    text: str
    is_written: bool
    error: str  # what stopped the student's own cell


@dataclass
class Result:
    question: Exercise
    answers: list[Answer] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)  # as data: addresses
    given_figures: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    is_by_hand: bool = False  # marked from a file that is not a notebook, so the answer is not at hand

    @property
    def points(self) -> float:
        return sum(part.mark.points for part in self.parts)

    @property
    def out_of(self) -> float:
        return sum(part.mark.out_of for part in self.parts)

    @property
    def findings(self) -> list[Finding]:
        """Each once, though it may have cost several parts. One that the instructor has overruled is left out."""
        outcome = [part for part in self.parts if part.mark.manual is None or part.mark.manual < part.mark.out_of]
        return list(dict.fromkeys(part.finding for part in outcome if part.finding))

    @property
    def state(self) -> State:
        if not all(part.mark.is_given for part in self.parts):
            return "unmarked"
        if self.points > 0 or not self.out_of:
            return "full" if self.points >= self.out_of - 1e-9 else "partial"
        kinds = {finding.kind for finding in self.findings}
        return "unanswered" if kinds == {"Unanswered"} or not (kinds or self.answers or self.is_by_hand) else "none"


def read_results(problem_set: ProblemSet, notebook: Path, marks: Marks) -> list[Result]:
    cells = _read_cells(notebook)
    by_id = {name: cell for cell in cells if (name := grade_id(cell))}
    is_by_hand = not any(cell.get("execution_count") for cell in cells) and all(
        mark.automatic is None for mark in marks.points.values()
    )
    results = []
    for question in problem_set.exercises:
        result = Result(question, is_by_hand=is_by_hand)
        for name, stub in question.stubs.items():
            cell = by_id.get(name)
            if cell and cell["source"].strip() and digest(cell) != digest({"source": stub}):
                result.answers.append(Answer(cell["source"], name in question.written, _own_error(cell)))
        for name, label in question.parts.items():
            if mark := marks.points.get(name):
                is_written = name in question.written
                result.parts.append(
                    Part(label, mark, is_written, None if is_written else _finding(by_id.get(name), mark))
                )
        result.comments = [marks.comments[name] for name in question.stubs if name in marks.comments]
        results.append(result)
    _add_figures(results, cells)
    return results


def _read_cells(path: Path) -> list[Cell]:
    """Plain JSON, as nbformat's validation would take most of the time for a class."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [cell | {"source": "".join(cell["source"])} for cell in cells]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Run `course grade --force` to write it again.") from error


def _errors(cell: Cell | None) -> list[tuple[str, str]]:
    outputs = cell.get("outputs", []) if cell else []
    return [(output["ename"], output["evalue"]) for output in outputs if output["output_type"] == "error"]


def _own_error(cell: Cell) -> str:
    stopped = [f"{kind}: {message}" for kind, message in _errors(cell) if kind != "NotImplementedError"]
    return stopped[0][:LONGEST_MESSAGE] if stopped else ""


def _finding(test: Cell | None, mark: Mark) -> Finding | None:
    if mark.automatic is None or (mark.automatic >= mark.out_of and not _errors(test)):
        return None
    kind, message = next(iter(_errors(test)), ("", ""))
    if kind not in FIT_TO_SHOW:
        return Finding("CheckFailed", UNEXPLAINED)  # Any other message may quote a hidden test.
    if see := READING.search(message):
        return Finding(kind, message[: see.start()][:LONGEST_MESSAGE], Reading(int(see[1]), see[2]))
    return Finding(kind, message[:LONGEST_MESSAGE])


def _add_figures(results: list[Result], cells: list[Cell]) -> None:
    """Pictures from an answer down to the next heading are the student's; those above it go with the prompt."""
    owner = {name: result for result in results for name in (*result.question.stubs, *result.question.parts)}
    current = None
    above: list[str] = []
    for cell in cells:
        if (name := grade_id(cell)) in owner:
            current = owner[name]
            current.given_figures += above[:MOST_FIGURES]
            above.clear()
        elif cell["cell_type"] == "markdown" and cell["source"].startswith("##"):
            current = None
        if "mark-scheme" in cell["metadata"].get("tags", ()):
            continue
        bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
        pictures = _pictures([*bundles, *cell.get("attachments", {}).values()])
        if current:
            current.figures = list(dict.fromkeys(current.figures + pictures))[:MOST_FIGURES]
        else:
            above += pictures


def _pictures(bundles: Iterable[dict[str, str | list[str]]]) -> list[str]:
    """PNG and JPEG alone: an SVG can hold a script."""
    pictures = []
    for bundle in bundles:
        for kind in sorted(bundle.keys() & {"image/png", "image/jpeg"})[-1:]:
            data = "".join("".join(bundle[kind]).split())
            if len(data) <= LARGEST_FIGURE and BASE64.fullmatch(data):
                pictures.append(f"data:{kind};base64,{data}")
    return pictures
