"""What is stored about a submission: its marks in nbgrader's tables, and the grader's own record of it.

Records live in a table of their own inside the gradebook, so a score and its record are saved together or not at all.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any, Self

from nbgrader.api import Assignment, BaseCell, Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import Select, bindparam, delete, insert, select

from helpers.course.gradebook.graded_work import AssignedVariants, Finding, Fit
from helpers.course.store.tables import MARKINGS, RECORDS

# Grading runs these for each submission, and building a statement takes longer than running it.
WHOSE = (RECORDS.c.assignment == bindparam("assignment")) & (RECORDS.c.student == bindparam("student"))
READ, DELETE, INSERT = select(RECORDS.c.record).where(WHOSE), delete(RECORDS).where(WHOSE), insert(RECORDS)


@dataclass(frozen=True)
class Ticks:
    """The rubric items behind a manual mark. The fields are columns of the table of markings."""

    points: float | None  # as they were saved; Formgrader may have changed the mark since
    earned: list[str]
    adjustment: float
    unseen: list[str]
    who: str


@dataclass(frozen=True)
class CellMark:
    """The points of one graded cell."""

    out_of: float
    automatic: float | None
    manual: float | None = None
    extra: float | None = None
    found: Finding | None = None  # by its test
    ticks: Ticks | None = None
    recheck: str = ""  # why the manual mark needs a second look

    @property
    def is_given(self) -> bool:
        return self.automatic is not None or self.manual is not None

    @property
    def is_manual(self) -> bool:
        return self.manual is not None or bool(self.extra)

    @property
    def points(self) -> float:
        """The points, as nbgrader counts them."""
        if not self.is_given:
            return 0.0
        return (self.manual if self.manual is not None else self.automatic or 0.0) + (self.extra or 0.0)

    @property
    def finding(self) -> Finding | None:
        """What the test found, unless the instructor has overruled it with full points."""
        return self.found if self.manual is None or self.manual < self.out_of else None


@dataclass(frozen=True)
class Marks:
    """One attempt's points and comments, and the fingerprints of the answers that they are for, by grade id."""

    points: dict[str, CellMark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    typed_id: str = ""  # as in `GradingRecord`
    is_by_hand: bool = False

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        for name, mark in stored["points"].items():
            mark["found"] = mark["found"] and Finding.from_stored(mark["found"])
            mark["ticks"] = mark["ticks"] and Ticks(**mark["ticks"])
            stored["points"][name] = CellMark(**mark)
        return cls(**stored)

    @property
    def total(self) -> float:
        return round(sum((mark.points for mark in self.points.values()), 0.0), 10)

    @property
    def automatic(self) -> float:
        """The total of the tests alone."""
        return sum(mark.automatic or 0.0 for mark in self.points.values())

    @property
    def waiting(self) -> float:
        """What the answers that have no mark are worth."""
        return sum(mark.out_of for mark in self.points.values() if not mark.is_given)

    @property
    def rechecks(self) -> list[str]:
        """The reasons why manual marks need a second look."""
        return [mark.recheck for mark in self.points.values() if mark.recheck]

    @property
    def too_high(self) -> list[str]:
        """A sentence for each manual mark above its cell's points."""
        return [
            f"The mark for {name} is {mark.manual:g}, but that cell is out of {mark.out_of:g}."
            for name, mark in self.points.items()
            if mark.manual is not None and mark.manual > mark.out_of
        ]

    def with_manual(self, other: "Marks", except_for: Collection[str] = ()) -> Self:
        """Take over what a person gave another attempt, wherever the answer is the same."""

        def is_same(name: str) -> bool:
            return name not in except_for and self.answers.get(name) == other.answers.get(name)

        points = {
            name: replace(mark, out_of=own.out_of, automatic=own.automatic, found=own.found)
            for name, mark in other.points.items()
            if mark.is_manual and (own := self.points.get(name)) and is_same(name)
        }
        comments = {name: text for name, text in other.comments.items() if is_same(name)}
        return replace(self, points=self.points | points, comments=self.comments | comments)


@dataclass(frozen=True)
class GradedAttempt:
    """An attempt that a later one has replaced."""

    work: str  # the fingerprint of its files
    time: str  # ISO 8601, in UTC without a zone
    id: str = ""
    is_late: bool = False  # in the LMS's view
    version: str = ""  # of the tests that it was graded with
    marks: Marks = field(default_factory=Marks)
    review_flags: list[str] = field(default_factory=list)
    is_dropped: bool = False  # the instructor has decided that it does not count

    @property
    def key(self) -> tuple[str, str]:
        return self.work, self.time


@dataclass
class GradingRecord:
    # Fingerprints: of the student's files, of the instructor's notebook, and of all else that decides a score.
    work: str = ""
    source: str = ""
    grader_hash: str = ""
    # The id of the gradebook's submitted notebook that holds the scores.
    entry: str = ""
    # Why the work is ungraded, if it is.
    cause: str = ""
    # The marks come from paper, or from files that the grader cannot run: see `course grade --by-hand`.
    by_hand: bool = False
    # The version that the student sat, if the marks are those of a paper exam.
    paper_version: str = ""
    # What the student typed into `student_id`, without case and spaces. It decides which numbers they saw.
    typed_id: str = ""
    assigned_variants: AssignedVariants | None = None
    notes: list[str] = field(default_factory=list)
    review_flags: list[str] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)
    # By grade id: the answer's fingerprint; why a manual mark needs a second look; marks whose cell has gone.
    answers: dict[str, str] = field(default_factory=dict)
    recheck: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, dict[str, Any]] = field(default_factory=dict)
    # By grade id: the lower score that a regrade gave. The gradebook keeps the earlier one until a person decides.
    held: dict[str, float] = field(default_factory=dict)
    # By grade id.
    findings: dict[str, Finding] = field(default_factory=dict)
    # From the receipt of the graded attempt, which moves away with its files.
    attempt_id: str = ""
    is_late: bool = False
    earlier: list[GradedAttempt] = field(default_factory=list)
    # A fingerprint of what the latest feedback page shows, and whether any page so far has shown a score.
    feedback: str = ""
    has_had_feedback: bool = False
    is_after_feedback: bool = False

    @property
    def version(self) -> str:
        return self.source + self.grader_hash


def read_records(book: Gradebook, assignment: str) -> dict[str, GradingRecord]:
    """Return the records of an assignment, by student."""
    rows = book.db.execute(select(RECORDS).filter_by(assignment=assignment))
    return {row.student: _record(row.record) for row in rows}


def read_record(book: Gradebook, assignment: str, student: str) -> GradingRecord:
    text = book.db.scalar(READ, {"assignment": assignment, "student": student})
    return _record(text) if text else GradingRecord()


def _record(text: str) -> GradingRecord:
    values = json.loads(text)
    values["findings"] = {grade_id: Finding.from_stored(each) for grade_id, each in values["findings"].items()}
    if stored := values.get("assigned_variants"):
        values["assigned_variants"] = AssignedVariants(stored[0], [Fit(*fit) for fit in stored[1]])
    earlier = [each | {"marks": Marks.from_stored(each["marks"])} for each in values.pop("earlier", ())]
    return GradingRecord(**values, earlier=[GradedAttempt(**each) for each in earlier])


def write_record(book: Gradebook, assignment: str, student: str, record: GradingRecord) -> None:
    whose = {"assignment": assignment, "student": student}
    book.db.execute(DELETE, whose)
    book.db.execute(INSERT, whose | {"record": json.dumps(record, default=vars)})


@dataclass
class StoredSubmission:
    """A submission as nbgrader's tables have it."""

    id: str = ""  # of its notebook
    submission: str = ""
    time: datetime | None = None
    penalty: float | None = None
    marks: Marks = field(default_factory=Marks)
    flagged: list[str] = field(default_factory=list)  # the grade ids that wait for a mark or a second look

    @property
    def unmarked(self) -> list[str]:
        return [name for name in self.flagged if not self.marks.points[name].is_given]


def select_notebooks(assignment: str, only: str = "") -> Select:
    """Start a query for an assignment's submitted notebooks, or `only` one student's. Its column is the student."""
    query = (
        select(SubmittedAssignment.student_id)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment)
    )
    return query.where(SubmittedAssignment.student_id == only) if only else query


def select_cells(table: type[Grade] | type[Comment], assignment: str, only: str = "") -> Select:
    """Start a query for the grades or comments of those notebooks. Its columns are the student and the grade id."""
    query = select_notebooks(assignment, only).join(table, table.notebook_id == SubmittedNotebook.id)
    return query.join(BaseCell, BaseCell.id == table.cell_id).add_columns(BaseCell.name)


def read_submissions(
    book: Gradebook, assignment: str, records: Mapping[str, GradingRecord], only: str = ""
) -> defaultdict[str, StoredSubmission]:
    """Return nbgrader's marks with the findings of these records, by student: everybody's, or `only` one's."""
    entries: defaultdict[str, StoredSubmission] = defaultdict(StoredSubmission)
    records = defaultdict(GradingRecord, records)
    notebooks = select_notebooks(assignment, only).add_columns(SubmittedNotebook.id, SubmittedAssignment.id)
    notebooks = notebooks.add_columns(SubmittedAssignment.timestamp, SubmittedNotebook.late_submission_penalty)
    for student, notebook, submission, time, penalty in book.db.execute(notebooks):
        record = records[student]
        marks = Marks(answers=record.answers, typed_id=record.typed_id, is_by_hand=record.by_hand)
        entries[student] = StoredSubmission(notebook, submission, time, penalty, marks)
    grades = select_cells(Grade, assignment, only).add_columns(
        Grade.needs_manual_grade, Grade.max_score, Grade.auto_score, Grade.manual_score, Grade.extra_credit
    )
    grades = grades.outerjoin(MARKINGS, MARKINGS.c.grade == Grade.id)
    grades = grades.add_columns(*(MARKINGS.c[each.name] for each in fields(Ticks)))
    for student, name, is_flagged, out_of, automatic, manual, extra, *saved in book.db.execute(grades).all():
        ticks = Ticks(*saved) if saved[1] is not None else None  # A mark that was given outright has none.
        recheck = records[student].recheck.get(name, "") if is_flagged else ""
        is_held = manual is None and name in records[student].held  # Then the finding costs nothing.
        found = None if is_held else records[student].findings.get(name)
        entries[student].marks.points[name] = CellMark(out_of, automatic, manual, extra, found, ticks, recheck)
        if is_flagged:
            entries[student].flagged.append(name)
    comments = select_cells(Comment, assignment, only).add_columns(Comment.manual_comment)
    for student, name, text in book.db.execute(comments.where(Comment.manual_comment != "")):
        if text.strip():
            entries[student].marks.comments[name] = text
    return entries
