"""Zips feedback pages under the names by which the LMS gives each to its student.

Canvas hands feedback back under the name of the student's own upload, so there the page takes that file's type.
"""

import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from helpers.course.files import write_whole, zipped
from helpers.course.folder import Course
from helpers.course.gradebook.submission_log import LogEntry, read_submission_log
from helpers.course.lms.feedback_notebook import feedback_notebook, sections
from helpers.course.submissions.notebooks import FEEDBACK_HEADING

LINES_ON_A_SHEET = 62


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
    """Yield what the instructor should know before they upload the zip."""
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
    """Return each student's name in the zip, and the LMS that delivers it. Where none can, it is `<student>.html`."""
    records, entries = read_submission_log(course).get(assignment, {}), {}
    for student in sorted(students):
        record, suffix = records.get(student, LogEntry()), ".html"
        if record.lms == "canvas":
            suffix = PurePosixPath(record.uploaded_as.lower().replace(".ipynb.json", ".ipynb")).suffix
        is_deliverable = record.upload and suffix in WRITERS
        entries[student] = (
            (f"{record.upload}{assignment}-feedback{suffix}", record.lms) if is_deliverable else (f"{student}.html", "")
        )
    return entries


def _lines(page: str) -> list[str]:
    """Return the page's words, without its figures."""
    lines = [FEEDBACK_HEADING.removeprefix("# ")]
    for section in sections(page):
        for block in section.select("h1, h2, h3, h4, p, li, tr, pre, summary, br"):
            block.insert_after("\n")
        for cell in section.select("th, td"):
            cell.append("  ")
        lines.append("")
        for line in section.get_text().splitlines():
            lines += textwrap.wrap(line, 95, subsequent_indent="  ")
    return lines


def _as_text(page: str, prefix: str = "") -> bytes:
    return "".join(f"{prefix}{line}\n" for line in _lines(page)).encode()


def _as_pdf(page: str) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    lines, document = _lines(page), io.BytesIO()
    with warnings.catch_warnings(action="ignore"), PdfPages(document, metadata={"CreationDate": None}) as pdf:
        for start in range(0, len(lines), LINES_ON_A_SHEET):
            sheet, text = Figure(figsize=(8.27, 11.69)), "\n".join(lines[start : start + LINES_ON_A_SHEET])
            sheet.text(0.07, 0.95, text, va="top", family="monospace", size=9, linespacing=1.3, parse_math=False)
            pdf.savefig(sheet)
    return document.getvalue()


WRITERS: dict[str, Callable[[str], bytes]] = {
    ".ipynb": lambda page: feedback_notebook(page).encode(),
    ".html": str.encode,
    ".htm": str.encode,
    ".zip": lambda page: zipped({"feedback.html": page.encode()}),
    ".pdf": _as_pdf,
    ".py": lambda page: _as_text(page, "# "),
    ".txt": _as_text,
}
