"""The class list: who is in it, who is excused or withdrawn, and which assignments they have been given."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Literal

from nbgrader import api
from sqlalchemy import delete, select

from helpers.course.folder import Course
from helpers.course.store.state import read_state, state_in, write_state
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import submitters

Exemption = Literal["excused", "withdrawn"]
# Stands in the place of an assignment's name for those who have withdrawn.
WHOLE_COURSE = "*"


@dataclass
class Student:
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def full_name(self) -> str:
        return " ".join(filter(None, (self.first_name, self.last_name)))


def read_students(course: Course) -> dict[str, Student]:
    query = select(*(getattr(api.Student, each.name) for each in fields(Student))).order_by(api.Student.id)
    return {
        row.id: Student(*row) for row in in_transaction(course, lambda book: book.db.execute(query).all(), writes=False)
    }


def save_students(course: Course, students: Iterable[Student]) -> None:
    """Add the new ones and update the others."""
    rows = [asdict(student) for student in students]
    in_transaction(course, lambda book: [book.db.merge(api.Student(**row)) for row in rows])


def delete_if_unused(course: Course, students: Iterable[str]) -> None:
    """Remove those of them who have no work in the gradebook."""
    query = delete(api.Student).where(api.Student.id.in_(list(students)), ~api.Student.submissions.any())
    in_transaction(course, lambda book: book.db.execute(query, execution_options={"synchronize_session": False}))


def exemptions_in(book: api.Gradebook, assignment: str) -> dict[str, Exemption]:
    """Return the students of whom this assignment is not expected, and why."""
    stored = state_in(book.db.connection(), "exemptions")
    return {**stored.get(assignment, {}), **stored.get(WHOLE_COURSE, {})}


def set_exempt(course: Course, student: str, assignment: str, is_exempt: bool) -> bool:
    """Excuse a student from an assignment, or withdraw them from `WHOLE_COURSE`. Returns whether anything changed."""

    def save(book: api.Gradebook) -> bool:
        old = state_in(book.db.connection(), "exemptions").get(assignment, {})
        new = {id: kind for id, kind in old.items() if id != student}
        if is_exempt:
            new[student] = "withdrawn" if assignment == WHOLE_COURSE else "excused"
        write_state(book.db.connection(), "exemptions", {assignment: new or None})
        return new != old

    return in_transaction(course, save)


def assignments_in_use(course: Course) -> list[str]:
    """Return the assignments that were released to this class, or that have submissions or marks on paper."""
    used = read_state(course, "variants").keys() | read_state(course, "marked exams").keys()
    return [name for name in course.assignments(exams=True) if name in used or submitters(course, name)]
