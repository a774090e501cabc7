"""Due dates, extensions and late penalties. The dates stand in nbgrader's own tables, in UTC without a zone."""

import logging
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from nbgrader.api import Assignment, Gradebook, Student, SubmittedAssignment
from sqlalchemy import insert, select, update

from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.gradebook.history import now
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import Receipt

DAY_SECONDS = 86_400


@dataclass(frozen=True)
class DueDates:
    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)  # when each ends, by student

    def of(self, students: Iterable[str]) -> datetime | None:
        """Return the latest due date of these students, so that one member's extension holds for a group."""
        return self.due and max([self.due, *(self.extensions.get(each, self.due) for each in students)])

    @property
    def open_until(self) -> datetime | None:
        """When the longest extension ends, or else the due date. None if that has passed, or there is none."""
        last = self.of(self.extensions)
        return last if last and last > now() else None


def due_dates_in(book: Gradebook, assignment: str) -> DueDates:
    """Return the assignment's due date and its extensions."""
    if (due := book.db.scalar(select(Assignment.duedate).filter_by(name=assignment))) is None:
        return DueDates()
    query = select(SubmittedAssignment.student_id, SubmittedAssignment.extension).join(Assignment)
    rows = book.db.execute(query.where(Assignment.name == assignment, SubmittedAssignment.extension.is_not(None)))
    return DueDates(due, {student: due + extension for student, extension in sorted(rows)})


def read_due_dates(course: Course, assignment: str) -> DueDates:
    return in_transaction(course, lambda book: due_dates_in(book, assignment), writes=False)


def set_due_date(course: Course, assignment: str, due: datetime | None) -> None:
    """Set the due date. Extensions keep their ends; None removes them along with the date."""

    def save(book: Gradebook) -> None:
        extensions = due_dates_in(book, assignment).extensions
        row = book.db.query(Assignment).filter_by(name=assignment).one_or_none()
        book.db.add(row := row or Assignment(assignment, course_id=book.course_id))
        row.duedate = due
        book.db.flush()
        for student, end in extensions.items():
            save_extension(book, assignment, student, end - due if due else None)

    in_transaction(course, save)


def set_extension(course: Course, assignment: str, student: str, end: datetime | timedelta | None) -> None:
    """Give a student until this time, or this long after the due date. None takes the extension back."""

    def save(book: Gradebook) -> None:
        if (due := due_dates_in(book, assignment).due) is None:
            raise CourseError(f"{assignment} has no due date to extend. Set one first, with `course due`.")
        if isinstance(end, datetime) and end <= due:
            raise CourseError(f"An extension must end after the due date, which is {in_words(course, due)}.")
        save_extension(book, assignment, student, end - due if isinstance(end, datetime) else end)

    in_transaction(course, save)


def save_extension(book: Gradebook, assignment: str, student: str, length: timedelta | None) -> None:
    """Store an extension within the caller's transaction. nbgrader keeps it with the student's submission."""
    whose = {"assignment_id": book.db.scalar(select(Assignment.id).filter_by(name=assignment)), "student_id": student}
    if not book.db.scalar(select(Student.id).filter_by(id=student)):
        book.db.execute(insert(Student.__table__), {"id": student})
    if not book.db.scalar(select(SubmittedAssignment.id).filter_by(**whose)):
        book.db.execute(insert(SubmittedAssignment.__table__), whose)
    book.db.execute(update(SubmittedAssignment.__table__).filter_by(**whose).values(extension=length))


def forget_time(book: Gradebook, assignment: str, student: str) -> None:
    """Clear the stored time of a submission, so that a corrected time is not taken for a new attempt."""
    whose = {"assignment_id": book.db.scalar(select(Assignment.id).filter_by(name=assignment)), "student_id": student}
    book.db.execute(update(SubmittedAssignment.__table__).filter_by(**whose).values(timestamp=None))


def local_time(course: Course, time: datetime) -> datetime:
    """Convert a stored time to the class's time zone."""
    return time.replace(tzinfo=UTC).astimezone(course.timezone)


def in_words(course: Course, time: datetime) -> str:
    """Write a stored time as in `Friday 1 March 2030 at 17:00`, in the class's time zone."""
    local = local_time(course, time)
    return f"{local:%A} {local.day} {local:%B %Y at %H:%M}"


def duration(seconds: float) -> str:
    """Write a length of time as in `1 day 2 hours`, rounded up to the minute."""
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in parts if count)


@dataclass(frozen=True)
class Lateness:
    penalty: float = 0.0
    note: str = ""
    needs_review: bool = False


def daily_penalty(course: Course) -> float:
    """Return `c.Course.late_penalty`: the share of the score that each day begun costs."""
    share = course.config.Course.get("late_penalty", 0)
    if type(share) not in (int, float) or not 0 <= share <= 1:
        raise CourseError(
            f"c.Course.late_penalty in {CONFIG_FILE} is a share from 0 to 1, such as 0.1 for 10% a day; not {share!r}."
        )
    if share and has_late_plugin(course):
        raise CourseError(
            f"{CONFIG_FILE} sets both c.Course.late_penalty and nbgrader's late-penalty plugin. Keep one of them."
        )
    return float(share)


def has_late_plugin(course: Course) -> bool:
    method = course.config.LateSubmissionPlugin.get("penalty_method", "none")
    return "plugin_class" in course.config.AssignLatePenalties or method != "none"


class LatePolicy:
    """Works out late penalties. They follow the whole score, so they change with every mark."""

    def __init__(self, course: Course, dates: DueDates) -> None:
        self.dates, self.share = dates, daily_penalty(course)
        self._plugin = _load_plugin(course) if dates.due and has_late_plugin(course) else None

    def assess(self, members: list[str], receipt: Receipt, score: float) -> Lateness:
        """Return what lateness costs a submission. `members` are its students, the one it is filed under first."""
        due = self.dates.of(members)
        if receipt.time_is_unreadable:
            note = "The time of submission cannot be read, so no late penalty was applied."
            return Lateness(note=note, needs_review=due is not None)
        if receipt.time is None or due is None or self.dates.due is None:
            if not receipt.late:
                return Lateness()
            lacking = "gives no time" if receipt.time is None else "no due date is set here"
            note = f"The LMS marks this as late but {lacking}, so this score includes no late penalty."
            return Lateness(note=note, needs_review=self.share > 0)
        seconds = (receipt.time - due).total_seconds()
        if seconds <= 0:
            return Lateness(note="Handed in within the extension." if receipt.time > self.dates.due else "")
        penalty = round(min(max(self._penalty(members[0], score, seconds), 0.0), max(score, 0.0)), 10)
        cost = f"the penalty is {round(penalty, 2):g} of {round(score, 2):g} points"
        return Lateness(penalty, f"Handed in {duration(seconds)} late; {cost if penalty else 'there is no penalty'}.")

    def _penalty(self, student: str, score: float, seconds: float) -> float:
        if self._plugin is None:
            return score * self.share * math.ceil(seconds / DAY_SECONDS)
        try:
            return float(self._plugin(student, score, seconds) or 0.0)
        except Exception as error:
            raise CourseError(f"The late-penalty plugin failed: {type(error).__name__}: {error}") from error


def _load_plugin(course: Course) -> Callable[[str, float, float], float | None]:
    from nbgrader.preprocessors import AssignLatePenalties
    from traitlets import TraitError

    try:
        assigner = AssignLatePenalties(config=course.config)
        assigner.init_plugin()
    except TraitError as error:
        raise CourseError(f"The late penalty in {CONFIG_FILE} is not usable: {error}") from error
    assigner.plugin_inst.log = logging.getLogger(__name__)
    return lambda *arguments: assigner.plugin_inst.late_submission_penalty(*arguments)
