"""Writes an assignment's feedback pages, and their zip for the LMS."""

import shutil

from tqdm import tqdm

from helpers.course.folder import Course
from helpers.course.gradebook.exports import note_feedback
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.lms.uploads import delivery_notes, feedback_zip
from helpers.course.pages.render import counted
from helpers.course.reports.feedback import Feedback
from helpers.course.store.transactions import course_lock
from helpers.course.submitted import submitters


def write_feedback(
    course: Course, assignment: str, students: list[str] | None = None, solutions: bool = False
) -> list[str]:
    """Write these students' pages, or everybody's and their zip. Returns what to tell the instructor."""
    with course_lock(course):
        _withdraw(course, assignment, students)
        if not (chosen := students or submitters(course, assignment)):
            return []
        feedback = Feedback(course, assignment, solutions)
        outcomes = [each for each in feedback.outcomes.values() if each.filed_under in chosen and not each.is_exempt]
        progress = tqdm(outcomes, desc=assignment, unit="page", leave=False, disable=None)
        pages = {outcome.student: feedback.write(outcome) for outcome in progress}
        note_feedback(feedback.results, outcomes)
        line = f"{assignment}: {counted(len(pages), 'page')} in {course.feedback.name}/"
        notes = _warnings([outcome for outcome in outcomes if not outcome.partner_of])
        if feedback.withholds:
            notes.append(
                f"The mark scheme and solutions are left out until the last due date, "
                f"{feedback.withheld_until:%A %d %B %Y, %H:%M}. Run `course feedback` again after it."
            )
        if not students:
            line += f", zipped as {feedback_zip(course, assignment, pages).relative_to(course.root).as_posix()}"
            notes += delivery_notes(course, assignment, pages)
    return [line, *(f"  {note}" for note in notes)]


def _withdraw(course: Course, assignment: str, students: list[str] | None) -> None:
    """Remove the last run's pages and zip first, so that not even a failed run leaves an old score to be sent."""
    course.feedback_zip(assignment).unlink(missing_ok=True)
    for folder in course.feedback.glob("*"):
        if (folder / assignment).is_dir() and (not students or folder.name in students):
            shutil.rmtree(folder / assignment)
            if not any(folder.iterdir()):
                folder.rmdir()


def _warnings(outcomes: list[StudentOutcome]) -> list[str]:
    counts = {
        "Without a score, saying why": sum(outcome.score is None for outcome in outcomes),
        "With written answers still to mark": sum(bool(outcome.unmarked) for outcome in outcomes),
        "With a score that needs your review": sum(outcome.status == "needs-review" for outcome in outcomes),
    }
    lines = [f"{what}: {count}." for what, count in counts.items() if count]
    return [*lines, "`course report` lists them. Run `course feedback` again after any change."] if lines else []
