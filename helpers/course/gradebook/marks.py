"""Each student's points, findings and comments: by grade id, and joined to their answers by exercise."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from nbgrader.api import Assignment, BaseCell, Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import Select, select

from helpers.checks.notebook.cells import RawCell, grade_id, squeezed
from helpers.course.assignment.model import Exercise, ProblemSet
from helpers.course.assignment.source import grade_id_order, read_source
from helpers.course.folder import Course
from helpers.course.gradebook.graded_work import (
    ADDED,
    FOR_THE_INSTRUCTOR,
    LONGEST_SENTENCE,
    Finding,
    error_of,
    read_cells,
)
from helpers.course.gradebook.records import read_records
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.store.transactions import in_transaction

State = Literal["full", "partial", "none", "unanswered", "unmarked"]

BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")
MOST_FIGURES = 4
LARGEST_FIGURE = 2_000_000


@dataclass(frozen=True)
class CellMark:
    out_of: float
    automatic: float | None
    manual: float | None
    extra: float | None
    # None also where the finding costs nothing: the instructor has overruled it, or an earlier mark is held.
    finding: Finding | None = None

    @property
    def is_given(self) -> bool:
        return self.automatic is not None or self.manual is not None

    @property
    def points(self) -> float:
        """The points, as nbgrader counts them."""
        if not self.is_given:
            return 0.0
        return (self.manual if self.manual is not None else self.automatic or 0.0) + (self.extra or 0.0)


@dataclass
class Marks:
    points: dict[str, CellMark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    is_by_hand: bool = False  # marked from a file that is not a notebook, so the answers are not at hand

    def as_counted(self, outcome: StudentOutcome) -> "Marks":
        """Return the points that add up to the outcome's score, which may be those of an earlier attempt."""
        earlier = {
            name: CellMark(self.points[name].out_of, points, None, None)
            for name, points in outcome.earlier_points
            if name in self.points
        }
        return replace(self, points=self.points | earlier)


def read_marks(course: Course, assignment: str) -> defaultdict[str, Marks]:
    """Return each student's points, in the order of the notebook, and their comments."""
    return in_transaction(course, lambda book: _read(course, book, assignment), writes=False)


def _read(course: Course, book: Gradebook, assignment: str) -> defaultdict[str, Marks]:
    marks: defaultdict[str, Marks] = defaultdict(Marks)
    findings: dict[tuple[str, str], Finding] = {}
    holding: set[tuple[str, str]] = set()
    for student, record in read_records(book, assignment):
        marks[student].is_by_hand, found = record.by_hand, record.findings
        findings |= {(student, name): each for name, each in found.items()}
        holding |= {(student, name) for name in record.held}
    order = grade_id_order(read_source(course, assignment))
    grades = _rows(Grade, assignment).add_columns(
        Grade.max_score, Grade.auto_score, Grade.manual_score, Grade.extra_credit
    )
    rows = sorted(book.db.execute(grades), key=lambda row: order.get(row[1], len(order)))
    for student, name, out_of, automatic, manual, extra in rows:
        counts = (student, name) not in holding if manual is None else manual < out_of
        finding = findings.get((student, name)) if counts else None
        marks[student].points[name] = CellMark(out_of, automatic, manual, extra, finding)
    for student, name, text in book.db.execute(_rows(Comment, assignment).add_columns(Comment.manual_comment)):
        if text and text.strip():
            marks[student].comments[name] = text
    return marks


def _rows(table: type[Grade] | type[Comment], assignment: str) -> Select:
    return (
        select(SubmittedAssignment.student_id, BaseCell.name)
        .select_from(table)
        .join(BaseCell, BaseCell.id == table.cell_id)
        .join(SubmittedNotebook, SubmittedNotebook.id == table.notebook_id)
        .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment)
    )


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
    is_by_hand: bool = False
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
        return "unanswered" if kinds == {"unanswered"} or not (kinds or self.answers or self.is_by_hand) else "none"


def marked_exercises(problem_set: ProblemSet, outcome: StudentOutcome, marks: Marks) -> list[MarkedExercise]:
    """Return how one student did on each exercise, or nothing if their work has no score."""
    if outcome.score is None:
        return []
    cells = read_cells(outcome.notebook) if outcome.notebook else []
    by_id = {name: cell for cell in cells if (name := grade_id(cell))}
    results = []
    for exercise in problem_set.exercises_for(outcome.typed_id):
        result = MarkedExercise(exercise, is_by_hand=marks.is_by_hand)
        for name, stub in exercise.stubs.items():
            result.practice = problem_set.check_data.questions.get(name, {}).get("practice", result.practice)
            cell = by_id.get(name)
            if cell and cell["metadata"]["nbgrader"].get("task"):
                result.answers += map(_answer, _added_after(cell, cells))
            elif cell and cell["source"].strip() and squeezed(cell["source"]) != squeezed(stub):
                result.answers.append(_answer(cell))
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


def _added_after(task: RawCell, cells: list[RawCell]) -> list[RawCell]:
    """Return the cells that the student added below a task, which has no answer cell."""
    below = takewhile(lambda cell: not grade_id(cell), cells[cells.index(task) + 1 :])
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


def pictures_of(cell: RawCell) -> list[str]:
    """Return the pictures that a cell drew, and those pasted into it."""
    drawn = [output.get("data", {}) for output in cell.get("outputs", [])]
    return pictures_in([*drawn, *cell.get("attachments", {}).values()])


def pictures_in(bundles: Iterable[dict[str, str | list[str]]]) -> list[str]:
    """Return the PNG and JPEG pictures as data URLs. An SVG is left out, as it can hold a script."""
    pictures = []
    for bundle in bundles:
        for kind in sorted(bundle.keys() & {"image/png", "image/jpeg"})[-1:]:
            data = "".join("".join(bundle[kind]).split())
            if len(data) <= LARGEST_FIGURE and BASE64.fullmatch(data):
                pictures.append(f"data:{kind};base64,{data}")
    return pictures
