"""Due dates, extensions and nbgrader's late-penalty plugin."""

import logging
import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from nbgrader.api import Assignment, SubmittedAssignment
from sqlalchemy import func, select

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import Receipt


@dataclass(frozen=True)
class Lateness:
    penalty: float = 0.0
    note: str = ""
    in_doubt: bool = False


def last_due_date(course: Course, assignment: str) -> datetime | None:
    """Return when the longest extension ends, or else the due date, in the class's time zone."""
    longest = select(func.max(SubmittedAssignment.extension)).filter_by(assignment_id=Assignment.id).scalar_subquery()
    query = select(Assignment.duedate, longest).where(Assignment.name == assignment)
    due, extension = in_transaction(course, lambda book: book.db.execute(query).first(), writes=False) or (None, None)
    return due and (due + (extension or timedelta())).replace(tzinfo=UTC).astimezone(course.timezone)


def set_due_date(course: Course, assignment: str, due: datetime) -> None:
    """Store the due date, which must carry its time zone, where nbgrader keeps it."""
    in_transaction(course, lambda book: book.update_or_create_assignment(assignment, duedate=due))


class LatePolicy:
    """The penalty follows the whole score, so it is worked out afresh after marking by hand."""

    def __init__(self, course: Course, due: datetime | None) -> None:
        self.due = due
        if due is None:
            return
        from nbgrader.preprocessors import AssignLatePenalties
        from traitlets import TraitError

        try:
            assigner = AssignLatePenalties(config=course.config)
            assigner.init_plugin()
        except TraitError as error:
            raise CourseError(f"The late penalty in nbgrader_config.py is not usable: {error}") from error
        self.plugin = assigner.plugin_inst
        self.plugin.log = logging.getLogger(__name__)

    def assess(self, student: str, receipt: Receipt, extension: timedelta | None, score: float) -> Lateness:
        if receipt.time_is_unreadable:
            note = "The time of submission cannot be read, so no late penalty was applied."
            return Lateness(note=note, in_doubt=self.due is not None)
        if receipt.time is None or self.due is None:
            if not receipt.late:
                return Lateness()
            lacking = "gives no time" if receipt.time is None else "the assignment has no due date here"
            return Lateness(note=f"The LMS marks this as late but {lacking}, so no late penalty was applied.")
        seconds = (receipt.time - self.due - (extension or timedelta())).total_seconds()
        if seconds <= 0:
            return Lateness(note="Handed in within the extension." if receipt.time > self.due else "")
        penalty = min(max(self._penalty(student, score, seconds), 0.0), max(score, 0.0))
        cost = (
            f"the penalty is {round(penalty, 2):g} of {round(score, 2):g} points" if penalty else "there is no penalty"
        )
        return Lateness(penalty, f"Handed in {_duration(seconds)} late; {cost}.")

    def _penalty(self, student: str, score: float, seconds: float) -> float:
        try:
            return float(self.plugin.late_submission_penalty(student, score, seconds) or 0.0)
        except Exception as error:
            raise CourseError(f"The late-penalty plugin failed: {type(error).__name__}: {error}") from error


def _duration(seconds: float) -> str:
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in parts if count)
