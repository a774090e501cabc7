"""Finds the notebook among a student's files and reads its cells, trusting nothing in it."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Cell, cells_in
from helpers.checks.notebook.manifest import manifest_in, with_origins
from helpers.course.assignment.model import ProblemSet, signs
from helpers.course.submitted import Ungradable, parse_notebook, printable

MOST_CELLS = 2000
MOST_CODE = 1_000_000
MOST_NOTEBOOKS = 20
NOTEBOOK_ENDINGS = (".json", ".txt", "")
FEEDBACK_HEADING = "# This is your feedback, not your work"
OTHER_FORMATS = {
    b"%pdf": "a PDF",
    b"<": "an HTML page",
    b"pk\x03\x04": "a zip archive or an office document",
    b"\x89png": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    released_ids: frozenset[str]


def notebooks_in(files: dict[str, bytes], problem_set: ProblemSet) -> tuple[dict[str, Notebook], dict[str, str]]:
    """Return the files that are notebooks of this assignment, and why each other likely file is not."""
    found, refused = {}, {}
    for name in likely_notebooks(files) or list(files)[:3]:
        try:
            notebook = read_notebook(files[name])
            _require_assignment(notebook.cells, problem_set)
            found[name] = notebook
        except Ungradable as cause:
            refused[name] = f"“{printable(name)}” {cause}."
    if not found:
        raise Ungradable(" ".join(refused.values()) or "The submission holds no file (links are not followed).")
    return found, refused


def likely_notebooks(files: dict[str, bytes]) -> list[str]:
    likely = [name for name in files if ".ipynb" in name.lower() or _may_be_renamed(name, files[name])]
    if len(likely) > MOST_NOTEBOOKS:
        raise Ungradable(f"The submission has more than {MOST_NOTEBOOKS} notebooks.")
    return likely


def _may_be_renamed(name: str, content: bytes) -> bool:
    return PurePosixPath(name).suffix.lower() in NOTEBOOK_ENDINGS and b'"cells"' in content


def handed_in_as(path: str, names: Collection[str]) -> str | None:
    """Return which of the files is meant by this path in the notebook, or None if none is or several may be.

    An LMS drops the folders, may change the letter case and spaces, and adds “-1” or “ (1)” to a second upload.
    """

    def plain(name: str) -> str:
        return re.sub(r"[ +]", "_", PurePosixPath(name).name.casefold())

    if same := [name for name in names if plain(name) == plain(path)]:
        return max(same, key=lambda name: name.endswith(path.removeprefix("./")))
    stem, _, ending = map(re.escape, plain(path).rpartition("."))
    numbered = [name for name in names if re.fullmatch(rf"{stem}(-\d\d?|_?\(\d\d?\))+\.{ending}", plain(name))]
    return numbered[0] if len(numbered) == 1 else None


def read_notebook(content: bytes) -> Notebook:
    try:
        notebook = parse_notebook(content)
    except (ValueError, RecursionError, MemoryError) as error:
        raise Ungradable(_what_it_is(content, error)) from error
    if isinstance(notebook, dict) and "worksheets" in notebook:
        raise Ungradable("is in a notebook format from before 2015; open it in Jupyter and save it again")
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Ungradable("is not a notebook")
    if len(notebook["cells"]) > MOST_CELLS:
        raise Ungradable(f"has more than {MOST_CELLS:,} cells")
    cells = cells_in(notebook)
    if not any(cell.text.strip() for cell in cells):
        raise Ungradable("is an empty notebook")
    if any(cell.kind == "markdown" and cell.text.startswith(FEEDBACK_HEADING) for cell in cells):
        raise Ungradable("is the feedback that was sent back, not the work itself")
    if sum(len(cell.text) for cell in cells if cell.kind == "code") > MOST_CODE:
        raise Ungradable(f"has more than {MOST_CODE:,} characters of code")
    manifest = manifest_in(notebook.get("metadata"), cells)
    return Notebook(with_origins(cells, manifest), manifest.ids if manifest else frozenset())


def _what_it_is(content: bytes, error: Exception) -> str:
    start = content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not start:
        return "is empty"
    if not start.startswith(b"{"):
        kind = next((kind for magic, kind in OTHER_FORMATS.items() if start.startswith(magic)), "")
        return f"is {kind}, not a notebook" if kind else "is not a notebook"
    if isinstance(error, UnicodeDecodeError) and error.end < len(error.object):
        return "is not saved as UTF-8, as a notebook must be"
    return "is truncated or damaged" + (f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else "")


def _require_assignment(cells: list[Cell], problem_set: ProblemSet) -> None:
    theirs = set().union(*(signs(cell.id, cell.grade_id, cell.text) for cell in cells))
    ours = problem_set.signs.get(problem_set.assignment, frozenset())
    for name, other in sorted(problem_set.signs.items(), key=lambda item: -len(theirs & item[1])):
        if len(theirs & (other - ours)) > max(len(theirs & (ours - other)), 1):
            raise Ungradable(f"is the notebook of {name}, not of {problem_set.assignment}")
    questions = {
        template.grade_id for template in problem_set.templates if template.is_answer or template.role == "test"
    }
    everywhere = {
        "id setup",
        "id hand-in",
        *(s for template in problem_set.templates if template.role == "setup" for s in signs("", "", template.model)),
    }
    grade_ids = {cell.grade_id for cell in cells} - {"", "setup", "hand-in"}
    defined = set().union(*(syntax.defines(cell.text) for cell in cells if cell.kind == "code"))
    answers = [bool(template.names & defined) for template in problem_set.templates if template.role == "answer"]
    is_foreign = bool(grade_ids) and not grade_ids & questions and 2 * sum(answers) <= len(answers)
    if not (theirs & ours) - everywhere and (is_foreign or not any(answers)):
        raise Ungradable(f"is another notebook: it has none of the questions of {problem_set.assignment}")
