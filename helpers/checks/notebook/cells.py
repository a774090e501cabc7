"""The instructor's cells, the student's cells, and the notebook that is built from both."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["prose", "setup", "given", "answer", "written", "test"]
# Grade ids: the cell in which release records the checks, and the one in which a student says who they are.
CHECKS_CELL, ID_CELL = "setup-checks", "student-id"
PACKAGE_CELL, PACKAGE_TITLE = "standalone-kit", "# @title Run this cell first"
# The first line of its last cell, for a kernel that has not run that one.
PACKAGE_GUARD = 'assert "_unpack" in globals(), "Python has been restarted. Run all cells from the top first."\n'
OUTDATED = re.compile(r"(?:Future|Deprecation)Warning|a newer library may refuse it")


@dataclass(frozen=True)
class TemplateCell:
    """One of the instructor's cells."""

    role: Role
    # As the gradebook keeps it: solutions cleared, hidden tests in place.
    cell: dict[str, Any]
    # The text that students were given, and the text in source/.
    released: str
    model: str
    grade_id: str
    points: float | None
    is_locked: bool
    # The names that an answer must define, and the lines of a test that are hidden.
    names: frozenset[str] = frozenset()
    hidden_lines: frozenset[int] = frozenset()

    @property
    def is_answer(self) -> bool:
        return self.role in ("answer", "written")

    @property
    def name(self) -> str:
        """The grade id or, for a cell that has none, the cell id."""
        return self.grade_id or str(self.cell["id"])


@dataclass(frozen=True)
class Cell:
    """One cell of a student's notebook."""

    kind: str
    text: str
    id: str = ""
    grade_id: str = ""
    attachments: Any = field(default=None, compare=False)
    nbgrader_metadata: Any = field(default=None, compare=False)
    # The instructor's words, untouched, though perhaps those of an earlier release.
    is_as_released: bool = False
    # What its saved outputs show: that it ran without an error, and that a library called its code outdated.
    ran_cleanly: bool = False
    was_warned: bool = False
    # The Markdown in its saved outputs, which is how a prompt with own numbers appears.
    shown: str = field(default="", compare=False)


@dataclass(frozen=True)
class Step:
    """A cell of the rebuilt notebook. One that the student added has no template cell."""

    template: TemplateCell | None
    cell: Cell
    is_students: bool = True

    @property
    def role(self) -> Role | None:
        return self.template.role if self.template else None

    @property
    def grade_id(self) -> str:
        return self.template.grade_id if self.template else ""

    @property
    def is_blank(self) -> bool:
        return self.template is not None and self.template.is_answer and not self.is_students


@dataclass(frozen=True)
class Risk:
    """Something other than a wrong answer that may fail a test: this one, or any whose answer needs these names."""

    sentence: str
    advice: str
    names: frozenset[str] = frozenset()
    test: str = ""


@dataclass
class Rebuilt:
    """The notebook to be graded, with what was noticed while it was rebuilt."""

    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    review_flags: list[str] = field(default_factory=list)
    risks: list[Risk] = field(default_factory=list)
    # The answers whose question reads otherwise in the student's notebook.
    reworded: list[TemplateCell] = field(default_factory=list)
    # By review flag, how the student can clear it.
    advice: dict[str, str] = field(default_factory=dict)
    # What was handed in. A file that the LMS renamed is also here under the name that the code uses.
    files: dict[str, bytes] = field(default_factory=dict)
    # The ids of the cells that the student's release of the notebook had, where that is known.
    released_ids: frozenset[str] = frozenset()

    def work(self) -> list[str]:
        return [squeezed(step.cell.text) for step in self.steps if step.is_students]

    def answered(self) -> int:
        return sum(step.is_students and step.template is not None and step.template.is_answer for step in self.steps)

    def flag(self, sentence: str, advice: str) -> None:
        """Send the work to review for this reason. `advice` tells the student how to clear it."""
        self.review_flags.append(sentence)
        self.advice[sentence] = advice

    def is_newer(self, grade_id: str) -> bool:
        """Return whether this cell was added to the problem set after the student got it."""
        return bool(self.released_ids) and grade_id not in self.released_ids


def is_package_cell(cell: Cell) -> bool:
    """Return whether this is a standalone notebook's first cell, which unpacks the student package."""
    return cell.kind == "code" and (PACKAGE_CELL in (cell.id, cell.grade_id) or cell.text.startswith(PACKAGE_TITLE))


def cells_in(notebook: Any) -> list[Cell]:
    """Return the cells in a notebook file's JSON, but for the one that unpacks the student package."""
    raw = part(notebook, "cells")
    cells = [_cell_from(cell) for cell in raw if isinstance(cell, dict)] if isinstance(raw, list) else []
    return [cell for cell in cells if not is_package_cell(cell)]


def _cell_from(raw: dict[str, Any]) -> Cell:
    """Read one cell of a notebook file, in which any field may be missing or of the wrong type."""
    metadata, outputs = part(raw.get("metadata"), "nbgrader"), raw.get("outputs")
    outputs = outputs if isinstance(outputs, list) else []
    return Cell(
        kind=raw["cell_type"] if raw.get("cell_type") in ("code", "markdown") else "raw",
        text=_text(raw.get("source")).replace("\r\n", "\n").removeprefix(PACKAGE_GUARD),
        id=_text(raw.get("id")) or _text(part(raw.get("metadata"), "id")),
        grade_id=_text(part(metadata, "grade_id")),
        attachments=raw.get("attachments"),
        nbgrader_metadata=metadata,
        ran_cleanly=bool(raw.get("execution_count")) and all(part(each, "output_type") != "error" for each in outputs),
        was_warned=any(OUTDATED.search(_text(part(each, "text"))[:20_000]) for each in outputs),
        shown="".join(_text(part(part(each, "data"), "text/markdown")) for each in outputs),
    )


def part(mapping: Any, key: str) -> Any:
    """Return `mapping[key]`, or None if the key is missing or this is no dict."""
    return mapping.get(key) if isinstance(mapping, dict) else None


def _text(value: Any) -> str:
    """Join a field's lines into one string, and replace half surrogate pairs, which files and databases refuse."""
    lines = value if isinstance(value, list) else [value]
    return "".join(line for line in lines if isinstance(line, str)).encode(errors="replace").decode()


def squeezed(text: str) -> str:
    """Return the text with each run of white space as one space, since editors differ in those."""
    return " ".join(text.split())


def printable(text: object, longest: int = 80) -> str:
    """Return a student's text cut short and without control characters, for one line of a note or a terminal."""
    whole = str(text)
    line = "".join(letter if letter.isprintable() else " " for letter in whole[:longest])
    return line + "…" * (len(whole) > longest)


def listed(names: Iterable[str], quotes: str = "") -> str:
    """Return the first six distinct names with commas between them, and say how many more there are."""
    names = list(dict.fromkeys(names))
    shown = ", ".join(f"{quotes[:1]}{printable(name)}{quotes[1:]}" for name in names[:6])
    return shown + (f" and {len(names) - 6} more" if len(names) > 6 else "")


def question_numbers(templates: Sequence[TemplateCell]) -> dict[str, str]:
    """Return, by grade id, the number of each answer and test: its heading's, such as “1b”, or else a count."""
    numbers, number, answers = {}, "", 0
    for template in templates:
        if template.role == "prose" and (
            found := headings(template.released, "###") or headings(template.released, "##")
        ):
            number = found[-1]["title"].partition(". ")[0]
        elif template.is_answer or template.role == "test":
            answers += template.is_answer and template.grade_id != ID_CELL
            numbers[template.grade_id] = number or f"question {max(answers, 1)}"
    return numbers


def tested_answers(templates: Iterable[TemplateCell | None]) -> dict[str, TemplateCell | None]:
    """Return, by each test's grade id, the answer that it is about: the nearest code answer above it."""
    found, answer = {}, None
    for template in filter(None, templates):
        if template.role == "answer":
            answer = template
        elif template.role == "test":
            found[template.grade_id] = answer
    return found


def answers_under(templates: Sequence[TemplateCell], index: int) -> list[TemplateCell]:
    """Return the answers that the text at this index speaks of: those up to the next heading of its level."""
    levels = [
        min(map(len, re.findall(r"(?m)^(##+)[ \t]", template.released)), default=0) if template.role == "prose" else 0
        for template in templates
    ]
    # Text above the first heading is the introduction, which asks nothing.
    if not (level := next(filter(None, reversed(levels[: index + 1])), 0)):
        return []
    end = next((later for later in range(index + 1, len(templates)) if 0 < levels[later] <= level), len(templates))
    return [template for template in templates[index:end] if template.is_answer]


def label(step: Step, numbers: dict[str, str]) -> str:
    """Return the name that a student would give this cell, such as “the answer to 1b”."""
    if (template := step.template) is None:
        return f"the added cell that starts “{printable(squeezed(step.cell.text[:200]), 40)}”"
    if template.grade_id in numbers and template.grade_id != ID_CELL:
        return f"the {'answer to' if template.is_answer else 'check of'} {numbers[template.grade_id]}"
    return f"the cell {template.name}"


RawCell = dict[str, Any]
RawRole = Literal["answer", "written", "test", "given"]

# A block of code matches too, with no `level`, so that a comment in it is not taken for a heading.
HEADING = re.compile(
    r"^[ \t]*```(?s:.*?)```|^(?P<level>#{1,3})[ \t]+(?P<title>.+?)"
    r"(?:[ \t]*\((?P<points>\{\{ ?points ?\}\}|[\d.]+ points?)\))?[ \t]*$",
    re.MULTILINE,
)


def headings(markdown: str, level: str = "") -> list[re.Match[str]]:
    """Find the headings, or those of one level, such as `###`. Each has a `level`, a `title` and perhaps `points`."""
    return [found for found in HEADING.finditer(markdown) if found["level"] and level in ("", found["level"])]


def nbgrader_metadata(cell: RawCell) -> Any:
    """Return what nbgrader keeps on a cell: its id, its kind and its points. An ordinary cell has nothing."""
    return cell["metadata"].get("nbgrader", {})


def grade_id(cell: RawCell) -> str | None:
    return nbgrader_metadata(cell).get("grade_id")


def role(cell: RawCell) -> RawRole:
    metadata = nbgrader_metadata(cell)
    if metadata.get("solution") or metadata.get("task"):
        return "answer" if cell["cell_type"] == "code" else "written"
    return "test" if metadata.get("grade") else "given"
