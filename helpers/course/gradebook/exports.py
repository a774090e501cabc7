"""What has been exported, so that a later export can tell our own grade in the LMS from a colleague's."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from nbgrader.api import Gradebook
from sqlalchemy import delete, insert, select

from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes, per_student
from helpers.course.store.tables import EXPORTS
from helpers.course.store.transactions import in_transaction

Target = Literal["sheet", "csv"]


@dataclass(frozen=True)
class Export:
    """One student's latest export."""

    score: float
    # The grades that were written and may be in the LMS, on its scale, oldest first. Not every file gets uploaded.
    grades: list[float | str] = field(default_factory=list)


def read_exports(course: Course, assignment: str, target: Target) -> dict[str, Export]:
    """Return each student's latest export into an LMS's sheet, or as plain CSV."""
    query = select(EXPORTS).filter_by(assignment=assignment, target=target)
    rows = in_transaction(course, lambda book: book.db.execute(query).all(), writes=False)
    return {row.student: Export(row.score, row.grades) for row in rows}


def save_exports(course: Course, assignment: str, target: Target, exports: dict[str, Export]) -> None:
    """Replace the latest exports of these students."""

    def save(book: Gradebook) -> None:
        for student, export in exports.items():
            key = {"assignment": assignment, "target": target, "student": student}
            book.db.execute(delete(EXPORTS).filter_by(**key))
            book.db.execute(insert(EXPORTS), key | asdict(export))

    in_transaction(course, save)


def export_is_out_of_date(course: Course, assignment: str) -> bool:
    """Tell whether some student has a final score that has not been exported.

    Once an assignment has gone into an LMS's sheet, a plain CSV no longer counts as its export.

    Args:
        course: The class.
        assignment: The assignment's full name.

    Example:
        `export_is_out_of_date(course, "ps2-pca-by-hand")` is True after a regrade that changed a score.
    """
    exports = read_exports(course, assignment, "sheet") or read_exports(course, assignment, "csv")
    exported = {student: export.score for student, export in exports.items()}
    results = per_student(outcomes(course, assignment))
    return any(each.is_final and exported.get(each.student) != each.score for each in results)
