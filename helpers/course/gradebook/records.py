"""What the grader remembers of a submission.

Records live in a table of their own inside the gradebook, so a score and its record are saved together or not at all.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import delete, insert, select

from helpers.course.gradebook.graded_work import AssignedVariants, Finding, Fit
from helpers.course.store.tables import RECORDS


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


def read_records(book: Gradebook, assignment: str, student: str | None = None) -> Iterator[tuple[str, GradingRecord]]:
    query = select(RECORDS.c.student, RECORDS.c.record).where(RECORDS.c.assignment == assignment)
    if student is not None:
        query = query.where(RECORDS.c.student == student)
    for who, text in book.db.execute(query).all():
        fields = json.loads(text)
        fields["findings"] = {grade_id: Finding.from_stored(each) for grade_id, each in fields["findings"].items()}
        if stored := fields.get("assigned_variants"):
            fields["assigned_variants"] = AssignedVariants(stored[0], [Fit(*fit) for fit in stored[1]])
        yield who, GradingRecord(**fields)


def read_record(book: Gradebook, assignment: str, student: str) -> GradingRecord:
    return dict(read_records(book, assignment, student)).get(student, GradingRecord())


def write_record(book: Gradebook, assignment: str, student: str, record: GradingRecord) -> None:
    book.db.execute(delete(RECORDS).where(RECORDS.c.assignment == assignment, RECORDS.c.student == student))
    text = json.dumps(asdict(record))
    book.db.execute(insert(RECORDS), {"assignment": assignment, "student": student, "record": text})
