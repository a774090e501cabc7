"""Converts a feedback page to the type of file that a student uploaded, as Canvas hands it back under that name."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable
from pathlib import PurePosixPath

from helpers.course.files import zipped
from helpers.course.lms.feedback_notebook import feedback_notebook, sections
from helpers.course.submissions.notebooks import FEEDBACK_HEADING

LINES_ON_A_SHEET = 62


def _lines(page: str) -> list[str]:
    """The page's words, without its figures."""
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


def type_of(name: str) -> str:
    """Return the key in WRITERS for a file of this name, or "" if feedback cannot have its type."""
    suffix = PurePosixPath(re.sub(r"(?<=\.ipynb)\.json$", "", name.lower())).suffix
    return suffix if suffix in WRITERS else ""
