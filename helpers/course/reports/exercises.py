"""Joins the marks of the attempt that counts to its answers and figures, exercise by exercise."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from helpers.checks.notebook.cells import RawCell, grade_id, squeezed
from helpers.course.assignment.model import Exercise, ProblemSet
from helpers.course.gradebook.graded_work import (
    ADDED,
    FOR_THE_INSTRUCTOR,
    LONGEST_SENTENCE,
    Finding,
    error_of,
    pictures_of,
    read_cells,
)
from helpers.course.gradebook.records import CellMark
from helpers.course.gradebook.status import StudentOutcome

State = Literal["full", "partial", "none", "unanswered", "unmarked"]
MOST_FIGURES = 4


@dataclass(frozen=True)
class Part:
    label: str
    mark: CellMark
    is_written: bool


@dataclass(frozen=True)
class ShownAnswer:
    text: str
    is_written: bool
    error: str  # what stopped the student's own cell


@dataclass
class MarkedExercise:
    exercise: Exercise
    answers: list[ShownAnswer] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)  # as data: addresses
    given_figures: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    is_unseen: bool = False  # the answer is on paper, or in a file that is not at hand
    practice: str = ""  # the notebook that has more questions of this kind, if one does

    @property
    def points(self) -> float:
        return sum(part.mark.points for part in self.parts)

    @property
    def out_of(self) -> float:
        return sum(part.mark.out_of for part in self.parts)

    @property
    def findings(self) -> list[Finding]:
        """The findings, each once although it may have cost several parts."""
        return list(dict.fromkeys(part.mark.finding for part in self.parts if part.mark.finding))

    @property
    def state(self) -> State:
        if not all(part.mark.is_given for part in self.parts):
            return "unmarked"
        if self.points > 0 or not self.out_of:
            return "full" if self.points >= self.out_of - 1e-9 else "partial"
        kinds = {finding.kind for finding in self.findings}
        return "unanswered" if kinds == {"unanswered"} or not (kinds or self.answers or self.is_unseen) else "none"


def counted_cells(outcome: StudentOutcome) -> list[RawCell]:
    """Return the cells of the attempt that counts, or none if its notebook is not at hand."""
    return read_cells(outcome.notebook) if outcome.notebook and outcome.notebook.is_file() else []


def marked_exercises(problem_set: ProblemSet, outcome: StudentOutcome) -> list[MarkedExercise]:
    """Return how one student did on each exercise, or nothing if their work has no score."""
    if outcome.score is None:
        return []
    marks, cells = outcome.marks, counted_cells(outcome)
    by_id = {name: cell for cell in cells if (name := grade_id(cell))}
    results = []
    for exercise in problem_set.exercises_for(outcome.typed_id):
        result = MarkedExercise(exercise, is_unseen=marks.is_by_hand or not cells)
        for name, stub in exercise.stubs.items():
            result.practice = problem_set.check_data.questions.get(name, {}).get("practice", result.practice)
            if not (cell := by_id.get(name)):
                continue
            is_task = cell["metadata"]["nbgrader"].get("task")
            if not is_task and squeezed(cell["source"]) not in ("", squeezed(stub)):
                result.answers.append(_answer(cell))
            if name in exercise.written:
                result.answers += map(_answer, _added_after(cell, cells))
        for name, label in exercise.parts.items():
            if mark := marks.points.get(name):
                result.parts.append(Part(label, mark, name in exercise.written))
        result.comments = [marks.comments[name] for name in exercise.stubs if name in marks.comments]
        results.append(result)
    _add_figures(results, cells)
    return results


def _answer(cell: RawCell) -> ShownAnswer:
    error = error_of(cell)
    stopped = ": ".join(error)[:LONGEST_SENTENCE] if error and error[0] != "NotImplementedError" else ""
    return ShownAnswer(cell["source"], cell["cell_type"] != "code", stopped)


def _added_after(answer: RawCell, cells: list[RawCell]) -> list[RawCell]:
    """Return the cells that the student added below a written answer or a task, which the marker reads too."""
    below = takewhile(lambda cell: not grade_id(cell), cells[cells.index(answer) + 1 :])
    return [cell for cell in below if cell["id"].startswith(ADDED) and cell["source"].strip()]


def _add_figures(results: list[MarkedExercise], cells: list[RawCell]) -> None:
    """Give each exercise its pictures: the student's from the answer to the next heading, the prompt's above it."""
    owner = {name: result for result in results for name in (*result.exercise.stubs, *result.exercise.parts)}
    current = None
    above: list[str] = []
    for cell in cells:
        if (name := grade_id(cell)) in owner:
            current = owner[name]
            current.given_figures += above[:MOST_FIGURES]
            above.clear()
        elif cell["cell_type"] == "markdown" and cell["source"].startswith("##"):
            current = None
        if FOR_THE_INSTRUCTOR in cell["metadata"].get("tags", ()):
            continue
        pictures = pictures_of(cell)
        if current:
            room = max(MOST_FIGURES, len(current.figures)) + len(cell.get("attachments", ()))
            current.figures = list(dict.fromkeys(current.figures + pictures))[:room]
        else:
            above += pictures
