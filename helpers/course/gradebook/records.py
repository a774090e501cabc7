"""What is stored about a submission: its marks in nbgrader's tables, and the grader's own record of it.

Records live in a table of their own inside the gradebook, so a score and its record are saved together or not at all.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from nbgrader.api import Assignment, BaseCell, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import delete, insert, select

from helpers.course.gradebook.graded_work import AssignedVariants, Finding, Fit
from helpers.course.store.tables import RECORDS


@dataclass(frozen=True)
class GradedAttempt:
    """The points of an attempt that a later one has replaced."""

    work: str  # the fingerprint of its files
    time: str  # ISO 8601, in UTC without a zone
    id: str = ""
    is_late: bool = False  # in the LMS's view
    version: str = ""  # of the tests that it was graded with
    # By grade id, as in `StoredSubmission` and `GradingRecord`.
    automatic: dict[str, float] = field(default_factory=dict)
    manual: dict[str, float] = field(default_factory=dict)
    unmarked: dict[str, float] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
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


def read_records(book: Gradebook, assignment: str, student: str | None = None) -> Iterator[tuple[str, GradingRecord]]:
    query = select(RECORDS.c.student, RECORDS.c.record).where(RECORDS.c.assignment == assignment)
    if student is not None:
        query = query.where(RECORDS.c.student == student)
    for who, text in book.db.execute(query).all():
        fields = json.loads(text)
        fields["findings"] = {grade_id: Finding.from_stored(each) for grade_id, each in fields["findings"].items()}
        if stored := fields.get("assigned_variants"):
            fields["assigned_variants"] = AssignedVariants(stored[0], [Fit(*fit) for fit in stored[1]])
        fields["earlier"] = [GradedAttempt(**each) for each in fields.get("earlier", ())]
        yield who, GradingRecord(**fields)


def read_record(book: Gradebook, assignment: str, student: str) -> GradingRecord:
    return dict(read_records(book, assignment, student)).get(student, GradingRecord())


def write_record(book: Gradebook, assignment: str, student: str, record: GradingRecord) -> None:
    book.db.execute(delete(RECORDS).where(RECORDS.c.assignment == assignment, RECORDS.c.student == student))
    text = json.dumps(asdict(record))
    book.db.execute(insert(RECORDS), {"assignment": assignment, "student": student, "record": text})


@dataclass
class StoredSubmission:
    """A submission as the gradebook has it."""

    id: str = ""
    submission: str = ""
    time: datetime | None = None
    penalty: float | None = None
    score: float = 0.0
    unmarked: dict[str, float] = field(default_factory=dict)  # the most that each can get
    flagged: list[str] = field(default_factory=list)
    automatic: dict[str, float] = field(default_factory=dict)  # the marks that no person has replaced
    manual: dict[str, float] = field(default_factory=dict)  # the others, extra credit included
    too_high: list[str] = field(default_factory=list)  # a sentence for each manual mark above its cell's points


def read_submissions(book: Gradebook, assignment: str, only: str = "") -> defaultdict[str, StoredSubmission]:
    """Return the marks in nbgrader's tables by student: everybody's, or `only` one student's."""
    entries: defaultdict[str, StoredSubmission] = defaultdict(StoredSubmission)
    submissions = (
        select(SubmittedAssignment.student_id, SubmittedNotebook.id, SubmittedAssignment.id)
        .add_columns(SubmittedAssignment.timestamp, SubmittedNotebook.late_submission_penalty)
        .select_from(SubmittedAssignment)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment)
    )
    if only:
        submissions = submissions.where(SubmittedAssignment.student_id == only)
    for student, *columns in book.db.execute(submissions):
        entries[student] = StoredSubmission(*columns)
    grades = (
        submissions.with_only_columns(SubmittedAssignment.student_id, BaseCell.name, Grade.score)
        .add_columns(Grade.auto_score, Grade.manual_score, Grade.needs_manual_grade, Grade.max_score)
        .join(Grade, Grade.notebook_id == SubmittedNotebook.id)
        .join(BaseCell, BaseCell.id == Grade.cell_id)
    )
    for student, grade_id, score, automatic, manual, flagged, out_of in book.db.execute(grades).yield_per(500):
        entry = entries[student]
        entry.score += score
        if manual is None and automatic is not None:
            entry.automatic[grade_id] = automatic
        if manual is not None or (automatic is not None and score != automatic):
            entry.manual[grade_id] = score
        if manual is not None and manual > out_of:
            entry.too_high.append(f"The mark for {grade_id} is {manual:g}, but that cell is out of {out_of:g}.")
        if flagged:
            entry.flagged.append(grade_id)
            if automatic is None and manual is None:
                entry.unmarked[grade_id] = out_of
    return entries
