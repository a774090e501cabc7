"""The gradebook's list of students, and when their work is due."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from datetime import datetime

from nbgrader import api
from sqlalchemy import delete, select

from helpers.course.folder import Course
from helpers.course.store.transactions import in_transaction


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


def strike_off(course: Course, students: Iterable[str]) -> None:
    """Remove those of them who have no work in the gradebook."""
    query = delete(api.Student).where(api.Student.id.in_(list(students)), ~api.Student.submissions.any())
    in_transaction(course, lambda book: book.db.execute(query, execution_options={"synchronize_session": False}))


def due_dates(course: Course) -> dict[str, datetime | None]:
    query = select(api.Assignment.name, api.Assignment.duedate)
    return {
        row.name: row.duedate for row in in_transaction(course, lambda book: book.db.execute(query).all(), writes=False)
    }
