"""Zips feedback pages under the names by which the LMS gives each to its student."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from helpers.course.files import write_whole, zipped
from helpers.course.folder import Course
from helpers.course.gradebook.submission_log import LogEntry, read_submission_log
from helpers.course.lms.feedback_files import WRITERS, type_of


def feedback_zip(course: Course, assignment: str, pages: dict[str, Path]) -> Path:
    """Zip each student's page into uploads/. A group's members may share one entry, which the LMS gives to each."""
    files = {}
    for student, (name, _) in _entries(course, assignment, pages).items():
        if name not in files:
            files[name] = WRITERS[PurePosixPath(name).suffix](pages[student].read_text(encoding="utf-8"))
    path = course.feedback_zip(assignment)
    write_whole(path, zipped(files))
    return path


def delivery_notes(course: Course, assignment: str, students: Iterable[str]) -> Iterator[str]:
    """What the instructor should know before they upload the zip."""
    entries = _entries(course, assignment, students)
    types = Counter(PurePosixPath(name).suffix for name, lms in entries.values() if lms == "canvas")
    if types:
        tally = ", ".join(f"{count} as {suffix}" for suffix, count in types.most_common())
        yield f"Canvas gives feedback the name of the student's upload, so it has that file's type: {tally}."
    undeliverable = [name for name, lms in entries.values() if not lms]
    records = read_submission_log(course).get(assignment, {})
    if undeliverable and any(record.lms in ("canvas", "moodle") for record in records.values()):
        yield f"The LMS cannot deliver these, so send them yourself from the zip: {', '.join(undeliverable)}."


def _entries(course: Course, assignment: str, students: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Each student's name in the zip, and the LMS that delivers it. Where none can, the name is `<student>.html`."""
    records, entries = read_submission_log(course).get(assignment, {}), {}
    for student in sorted(students):
        record, suffix = records.get(student, LogEntry()), ".html"
        if record.lms == "canvas":
            suffix = type_of(record.uploaded_as)
        is_deliverable = record.upload and suffix
        entries[student] = (
            (f"{record.upload}{assignment}-feedback{suffix}", record.lms) if is_deliverable else (f"{student}.html", "")
        )
    return entries
