"""Feedback pages, zipped as the LMS that the work came from takes them back."""

import zipfile
from pathlib import Path

from helpers.course.files import replacing
from helpers.course.folder import Course
from helpers.course.gradebook.ledger import read_ledger


def feedback_zip(course: Course, assignment: str, pages: dict[str, Path]) -> Path:
    """Zip each student's page into uploads/. Where the LMS's way is not known, a page is `<student>.html`."""
    records = read_ledger(course).get(assignment, {})
    path = course.root / "uploads" / f"{assignment}-feedback.zip"
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for student, page in sorted(pages.items()):
            prefix = records[student].upload if student in records else ""
            # A fixed date, so that the same pages make the same zip.
            member = zipfile.ZipInfo(f"{prefix}{assignment}-feedback.html" if prefix else f"{student}.html")
            member.external_attr = 0o644 << 16
            archive.writestr(member, page.read_bytes(), zipfile.ZIP_DEFLATED)
    return path
