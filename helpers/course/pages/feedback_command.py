"""Write a page for each student, and the zip to upload."""

import shutil
from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.status import Outcome
from helpers.course.lms.uploads import feedback_zip
from helpers.course.pages.feedback import Feedback
from helpers.course.pages.render import counted
from helpers.course.submissions.handed_in import submitters


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="default: all that have submissions")


def run(course: Course, args: Namespace) -> int:
    assignments = course.assignments(args.assignments)
    for assignment in assignments:
        _withdraw(course, assignment)
    handed_in = [assignment for assignment in assignments if submitters(course, assignment)]
    if not handed_in:
        raise CourseError("Nothing has been handed in, so there is no feedback. Run `course collect` first.")
    for assignment in handed_in:
        _write(course, assignment)
    return 0


def _withdraw(course: Course, assignment: str) -> None:
    """Remove the last run's pages and zip first, so that not even a failed run leaves an old score to be sent."""
    (course.root / "uploads" / f"{assignment}-feedback.zip").unlink(missing_ok=True)
    for student in course.feedback.glob("*"):
        if (student / assignment).is_dir():
            shutil.rmtree(student / assignment)
            if not any(student.iterdir()):
                student.rmdir()


def _write(course: Course, assignment: str) -> None:
    feedback = Feedback(course, assignment)
    outcomes = [feedback.outcomes[student] for student in submitters(course, assignment)]
    progress = tqdm(outcomes, desc=assignment, unit="page", leave=False, disable=None)
    pages = {outcome.student: feedback.write(outcome) for outcome in progress}
    upload = feedback_zip(course, assignment, pages).relative_to(course.root)
    print(f"{assignment}: {counted(len(pages), 'page')} in {course.feedback.name}/, zipped as {upload.as_posix()}")
    for warning in _warnings(outcomes):
        print(f"  {warning}")


def _warnings(outcomes: list[Outcome]) -> list[str]:
    counts = {
        "Without a score, saying why": sum(outcome.score is None for outcome in outcomes),
        "With written answers still to mark": sum(bool(outcome.unmarked) for outcome in outcomes),
        "With a score that needs your review": sum(outcome.status == "needs-review" for outcome in outcomes),
    }
    lines = [f"{what}: {count}." for what, count in counts.items() if count]
    return [*lines, "`course report` lists them. Run `course feedback` again after any change."] if lines else []
