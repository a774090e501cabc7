"""Collects for one named student: a file that came by e-mail, an earlier attempt, or the time of their work."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.lateness import forget_time, read_due_dates
from helpers.course.gradebook.submission_log import LogEntry, partners, read_submission_log, write_submission_log
from helpers.course.lms.downloads.archive import Download
from helpers.course.lms.downloads.attempts import Attempt, named_in
from helpers.course.lms.downloads.filing import Filing, FilingResult, scratch_folder
from helpers.course.lms.downloads.layouts import Label
from helpers.course.lms.text import printable
from helpers.course.store.transactions import course_lock, in_transaction
from helpers.course.submitted import TIMESTAMP, TIMESTAMP_FORMAT, receipt


def filed_under(course: Course, assignment: str, student: str) -> str:
    """Return the id that this student's work is filed under, which in a group may be a partner's."""
    groups = partners(course, read_submission_log(course), assignment)
    return next((holder for holder, others in groups.items() if student in others), student)


def collect_for(
    course: Course, assignment: str, student: str, path: Path | None, time: datetime | None, force: bool = False
) -> FilingResult:
    """File one student's work.

    Args:
        course: The class.
        assignment: The assignment's full name.
        student: The id that the work is filed under.
        path: A notebook, a zip or a folder, whatever its name; or one of the student's folders in
            `submitted/.attempts/`. With None, only the time of the work that is there changes.
        time: When it was handed in, in UTC without a zone.
        force: Take it even if it is older than the work that is there, or is another assignment's.

    Example:
        `collect_for(course, "ps1-collinearity", "jdoe", Path("HW1 final (2).ipynb"), datetime(2030, 3, 1, 15))`
    """
    with course_lock(course):
        if path and path.resolve().parent == course.attempts / assignment / student and path.is_dir():
            bring_back(course, assignment, student, path.resolve())
            result: FilingResult = "replaced"
        elif path:
            return _file(course, assignment, student, path, time, force)
        elif not (course.submitted / student / assignment).is_dir():
            raise CourseError(f"{student} has handed in nothing for {assignment}. Name the file too.")
        else:
            result = "updated"
        if time:
            in_transaction(course, lambda book: forget_time(book, assignment, student))
            write_whole(course.submitted / student / assignment / TIMESTAMP, time.strftime(TIMESTAMP_FORMAT))
        return result


def bring_back(course: Course, assignment: str, student: str, folder: Path) -> None:
    """Swap an earlier attempt with the one in submitted/. The caller holds the course lock."""
    with _filing(course, assignment, student) as (filing, entry, _):
        filing.bring_back(folder, student, entry)


def _file(
    course: Course, assignment: str, student: str, path: Path, time: datetime | None, force: bool
) -> FilingResult:
    if time is None and read_due_dates(course, assignment).due:
        raise CourseError(f'{assignment} has a due date, so say when this came in, as in --time "2030-03-01 16:30".')
    with _filing(course, assignment, student) as (filing, entry, scratch):
        files = Download(path, scratch).entries
        attempt = Attempt(assignment, [(each, Label(student, "", each.parts)) for each in files])
        _refuse_unless_work(course, attempt, path, force)
        attempt.time = time and time.replace(tzinfo=UTC)
        # Unless both have a time, nothing tells the order but that the instructor brings this one now.
        force = force or not (time and receipt(course.submitted / student / assignment).time)
        if (result := filing.file([attempt], student, entry, force, is_named=True)) == "updated":
            in_transaction(course, lambda book: forget_time(book, assignment, student))
    return result


def _refuse_unless_work(course: Course, attempt: Attempt, path: Path, force: bool) -> None:
    for entry, _ in attempt.labels:
        if entry.refusal:
            raise CourseError(printable(f"Nothing was collected. {entry.path[:300]} is refused: {entry.refusal}."))
    if not attempt.files:
        raise CourseError(f"There is no file to collect in {path}.")
    notebooks = [file for _, file in attempt.notebooks]
    if len(notebooks) > len(course.source_notebooks(attempt.assignment)) and not force:
        raise CourseError(f"{path} holds {len(notebooks)} different notebooks. Name the student's own, or add --force.")
    named = [name for file in notebooks for name in named_in(file, course.assignments())]
    if named and attempt.assignment not in named and not force:
        raise CourseError(f"{path} is a notebook of {named[0]}. Collect it as that, or add --force.")


@contextmanager
def _filing(course: Course, assignment: str, student: str) -> Iterator[tuple[Filing, LogEntry, Path]]:
    """Yield a filing, the student's log entry and a scratch folder; then carry the filing out and save the log."""
    log = read_submission_log(course)
    entry = log.setdefault(assignment, {}).setdefault(student, LogEntry())
    with scratch_folder(course) as scratch:
        filing = Filing(course, assignment, scratch)
        yield filing, entry, scratch
        with filing.carried_out():
            in_transaction(course, lambda book: write_submission_log(book, log))
