"""Points, findings and comments by student and grade id, read from the gradebook in one go."""

from collections import defaultdict
from dataclasses import dataclass, field

from nbgrader.api import Assignment, BaseCell, Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import Select, select

from helpers.course.assignment.source import grade_id_order, read_source
from helpers.course.folder import Course
from helpers.course.gradebook.findings import Finding
from helpers.course.gradebook.records import read_records
from helpers.course.store.transactions import in_transaction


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
        """As nbgrader counts them."""
        if not self.is_given:
            return 0.0
        return (self.manual if self.manual is not None else self.automatic or 0.0) + (self.extra or 0.0)


@dataclass
class Marks:
    points: dict[str, CellMark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    is_by_hand: bool = False  # marked from a file that is not a notebook, so the answers are not at hand


def read_marks(course: Course, assignment: str) -> defaultdict[str, Marks]:
    """Each student's points are in the order of the notebook."""
    return in_transaction(course, lambda book: _read(course, book, assignment), writes=False)


def _read(course: Course, book: Gradebook, assignment: str) -> defaultdict[str, Marks]:
    marks: defaultdict[str, Marks] = defaultdict(Marks)
    findings: dict[tuple[str, str], Finding] = {}
    holding: set[tuple[str, str]] = set()
    for student, record in read_records(book, assignment):
        marks[student].is_by_hand, found = record.by_hand, record.findings
        findings |= {(student, grade_id): each for grade_id, each in found.items()}
        holding |= {(student, grade_id) for grade_id in record.held}
    order = grade_id_order(read_source(course, assignment))
    grades = _rows(Grade, assignment).add_columns(
        Grade.max_score, Grade.auto_score, Grade.manual_score, Grade.extra_credit
    )
    rows = sorted(book.db.execute(grades), key=lambda row: order.get(row[1], len(order)))
    for student, grade_id, out_of, automatic, manual, extra in rows:
        counts = (student, grade_id) not in holding if manual is None else manual < out_of
        finding = findings.get((student, grade_id)) if counts else None
        marks[student].points[grade_id] = CellMark(out_of, automatic, manual, extra, finding)
    for student, grade_id, text in book.db.execute(_rows(Comment, assignment).add_columns(Comment.manual_comment)):
        if text and text.strip():
            marks[student].comments[grade_id] = text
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
