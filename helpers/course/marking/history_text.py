"""One student's history of marks, in words."""

from datetime import UTC

from helpers.course.folder import Course
from helpers.course.gradebook.history import Change
from helpers.course.gradebook.manual.mark_sheet import history_of

UNKNOWN = "Formgrader or another program"


def history_lines(course: Course, assignment: str, student: str, grade_id: str = "") -> list[str]:
    changes = history_of(course, assignment, student)
    return [_line(course, change) for change in changes if grade_id in ("", change.grade_id)]


def _line(course: Course, change: Change) -> str:
    time = change.time.replace(tzinfo=UTC).astimezone(course.timezone).strftime("%Y-%m-%d %H:%M:%S %Z")
    if change.what == "note":
        what = change.after or "The mark stands."
    else:
        before, after = (_value(change, each) for each in (change.before, change.after))
        what = f"{change.what.capitalize()} from {before} to {after}."
    items = "".join(f"\n    ✓ {item}" for item in change.items or ())
    heading = " · ".join(filter(None, (time, change.grade_id, change.who or UNKNOWN, change.why)))
    return f"{heading}\n    {what}{items}"


def _value(change: Change, value: str | None) -> str:
    if not value:
        return "none"
    return f"“{value}”" if change.what == "comment" else value.removesuffix(".0")
