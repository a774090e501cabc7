"""Points and comments by student and grade id, read from the gradebook in one go."""

from collections import defaultdict
from dataclasses import dataclass, field

from nbgrader.api import Assignment, BaseCell, Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import Select, select

from helpers.course.folder import Course
from helpers.course.gradebook.records import open_gradebook, transact


@dataclass(frozen=True)
class Mark:
    out_of: float
    automatic: float | None
    manual: float | None
    extra: float | None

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
    points: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


def read_marks(course: Course, assignment: str) -> defaultdict[str, Marks]:
    with open_gradebook(course) as book:
        return transact(book, lambda: _read(book, assignment))


def _read(book: Gradebook, assignment: str) -> defaultdict[str, Marks]:
    marks: defaultdict[str, Marks] = defaultdict(Marks)
    grades = _rows(Grade, assignment).add_columns(
        Grade.max_score, Grade.auto_score, Grade.manual_score, Grade.extra_credit
    )
    for student, grade_id, *values in book.db.execute(grades):
        marks[student].points[grade_id] = Mark(*values)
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
