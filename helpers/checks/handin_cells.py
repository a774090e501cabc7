"""The cells of a problem set: what each is for, and its fingerprint."""

import hashlib
import re
from typing import Any, Literal

RawCell = dict[str, Any]
RawRole = Literal["answer", "written", "test", "given"]

MANIFEST_KEY = "pca_course"
MANIFEST_FORMAT = 2
HEADING = re.compile(r"^###[ \t]+(.+?)(?:[ \t]*\([\d.]+ points?\))?[ \t]*$", re.MULTILINE)
SECTION = re.compile(HEADING.pattern.replace("###", "##"), re.MULTILINE)


def grade_id(cell: RawCell) -> str | None:
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def role(cell: RawCell) -> RawRole:
    marks = cell["metadata"].get("nbgrader", {})
    if marks.get("solution") or marks.get("task"):
        return "answer" if cell["cell_type"] == "code" else "written"
    return "test" if marks.get("grade") else "given"


def digest(cell: RawCell) -> str:
    """A fingerprint of the text that ignores the blanks which editors add and remove."""
    lines = [line.rstrip() for line in cell["source"].splitlines() if line.strip()]
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]
