"""What has gone out as grades and as feedback, and whether it is out of date.

Exported grades are remembered, so that a later export can tell our own grade in the LMS from a colleague's.
"""

from dataclasses import asdict, dataclass, field
from typing import Literal

from nbgrader.api import Gradebook

from helpers.course.folder import Course
from helpers.course.gradebook.records import GradingRecord, read_record, write_record
from helpers.course.gradebook.status import Results, StudentOutcome
from helpers.course.store.state import read_state, state_in, write_state
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import digest

Target = Literal["sheet", "csv"]
Freshness = Literal["", "to do", "out of date", "done"]  # "" where there is nothing to do yet
EXCUSED_SCORE = -1.0  # stands for the score in the export of a student who is excused


@dataclass(frozen=True)
class Export:
    """One student's latest export."""

    score: float
    # The grades that were written and may be in the LMS, on its scale, oldest first. Not every file gets uploaded.
    grades: list[float | str] = field(default_factory=list)


def read_exports(course: Course, assignment: str, target: Target) -> dict[str, Export]:
    """Return each student's latest export into an LMS's sheet, or as plain CSV."""
    stored = read_state(course, "exports").get(f"{assignment}/{target}", {})
    return {student: Export(**export) for student, export in stored.items()}


def save_exports(course: Course, assignment: str, target: Target, exports: dict[str, Export]) -> None:
    """Replace the latest exports of these students."""

    def save(book: Gradebook) -> None:
        name, new = f"{assignment}/{target}", {student: asdict(export) for student, export in exports.items()}
        old = state_in(book.db.connection(), "exports").get(name, {})
        write_state(book.db.connection(), "exports", {name: old | new})

    in_transaction(course, save)


def export_state(results: Results, students: list[StudentOutcome]) -> Freshness:
    """Tell whether these students' final scores, and for an LMS their excuses, have been exported.

    A plain CSV does not count as the export of work that came from an LMS, or that has gone into a sheet.
    """
    exports = read_exports(results.course, results.assignment, "sheet")
    scores = {each.student: each.score for each in students if each.is_final}
    if exports:
        scores |= {each.student: EXCUSED_SCORE for each in students if each.status == "excused"}
    elif not _came_from_lms(results):
        exports = read_exports(results.course, results.assignment, "csv")
    exported = {student: export.score for student, export in exports.items()}
    if scores.items() <= exported.items():
        return "done" if exported else ""
    return "out of date" if exported else "to do"


def feedback_state(results: Results, handed_in: list[StudentOutcome]) -> Freshness:
    """Tell whether the feedback pages show these students' present results."""
    pages = [each for each in handed_in if (results.course.feedback / each.student / each.assignment).is_dir()]
    if not pages:
        return "to do" if handed_in else ""
    if _came_from_lms(results) and not results.course.feedback_zip(results.assignment).exists():
        return "out of date"  # Removing a student deletes the zip.
    written = {student: record.feedback for student, record in results.records.items()}
    is_current = all(written.get(each.student) == _shown(results, each) for each in handed_in if not each.partner_of)
    return "done" if is_current and len(pages) == len(handed_in) else "out of date"


def _came_from_lms(results: Results) -> bool:
    return any(entry.lms not in ("", "folder") for entry in results.submission_log.get(results.assignment, {}).values())


def note_feedback(results: Results, outcomes: list[StudentOutcome]) -> None:
    """Remember that feedback was written on these outcomes, so that later work goes to review."""

    def save(book: Gradebook) -> None:
        for outcome in outcomes:
            record = read_record(book, results.assignment, outcome.filed_under)
            record.feedback = record.feedback if outcome.partner_of else _shown(results, outcome)
            record.has_had_feedback |= outcome.score is not None
            write_record(book, results.assignment, outcome.filed_under, record)

    in_transaction(results.course, save)


def _shown(results: Results, outcome: StudentOutcome) -> str:
    """Return a fingerprint of what decides a feedback page, which is quicker to make than the page."""
    record = results.records.get(outcome.student, GradingRecord())
    is_withheld = results.policy.dates.open_until is not None
    shown = [outcome.name, outcome.partners, outcome.status, outcome.score, outcome.for_student, is_withheld]
    return digest([*shown, record.work, record.version, results.last_changes.get(outcome.student)])
