"""Students' answers, taken from their autograded notebooks."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import RawCell, grade_id, nbgrader_metadata
from helpers.course.assignment.model import TemplateCell, squeezed
from helpers.course.gradebook.graded_work import (
    ADDED,
    FOR_THE_INSTRUCTOR,
    error_of,
    pictures_in,
    pictures_of,
    read_cells,
)
from helpers.course.gradebook.manual.questions import WrittenQuestion
from helpers.course.submissions.sanitise import MOST_OUTPUTS, safe_text
from helpers.course.submitted import Ungradable, digest, files_in, parse_notebook

# What students type for no answer. A lone “No” or “0” may be one.
NOTHING = re.compile(r"[\s.?…_*–—-]*(?:n/a|todo|tbd|idk|skip(?:ped)?|no idea|i do(?:n['’]?t| not) know)?[\s.!?]*", re.I)
SAVED = "Saved in the student's notebook. The grader did not get this output, and has not checked it"
OTHER_COPY = "Another copy of the answer, which was not graded"


@dataclass(frozen=True)
class ShownCell:
    """One of a student's cells, as the marker sees it."""

    is_code: bool
    text: str
    printed: str
    pictures: list[str]
    label: str = ""  # what the marker must know about it


@dataclass(frozen=True)
class AnswerSummary:
    """Enough of an answer to list and sort it without opening its notebook again."""

    fingerprint: str
    text: str
    is_blank: bool


class GradedNotebook:
    """An autograded notebook. Each of its `groups` is one of the set's cells and those the student added below it."""

    def __init__(self, path: Path, submitted: Path) -> None:
        self.submitted = submitted
        self.groups: list[list[RawCell]] = [[]]
        for cell in read_cells(path):
            if cell.get("id", "").startswith(ADDED):
                self.groups[-1].append(cell)
            elif FOR_THE_INSTRUCTOR not in cell["metadata"].get("tags", ()):
                self.groups.append([cell])
        self.places = {grade_id(group[0]): place for place, group in enumerate(self.groups) if place}

    def answer(self, question: WrittenQuestion) -> list[ShownCell]:
        """Return the answer's cell, and those that the student added between the prompt and the next question."""
        return self._shown(self._answer_cells(question))

    def _answer_cells(self, question: WrittenQuestion) -> list[RawCell]:
        if (place := self.places.get(question.template.grade_id)) is None:
            return []
        own, *below = self.groups[place]
        if question.is_task:
            return below + self._answer_cells_after(place)
        before, *above = self.groups[place - 1] or [own]
        is_prompt = not _is_answer(before) and (before["cell_type"] != "code" or "show_question(" in before["source"])
        cells = [*(above if is_prompt else ()), own, *below]
        is_stub = squeezed(own["source"]) == squeezed(question.template.released) and not own.get("attachments")
        return [cell for cell in cells if not (cell is own and is_stub)]

    def _answer_cells_after(self, place: int) -> list[RawCell]:
        """Return the cells that answer an nbgrader task: all up to the instructor's next text cell."""
        cells: list[RawCell] = []
        for group in self.groups[place + 1 :]:
            if group[0]["cell_type"] != "code" and not _is_answer(group[0]):
                break
            cells += group
        return cells

    def cell(self, template: TemplateCell) -> list[ShownCell]:
        """Return a cell and those that the student added below it. Of a test, only its figures are kept."""
        if template.grade_id:
            group = self.groups[self.places[template.grade_id]] if template.grade_id in self.places else []
        else:
            group = next((group for group in self.groups[1:] if group[0].get("id") == template.cell["id"]), [])
        passages = self._shown(group)
        if passages and template.role == "test":
            passages[0] = ShownCell(True, "", "", passages[0].pictures)
        return [passage for passage in passages if passage.text or passage.printed or passage.pictures]

    def with_copies(self, template: TemplateCell) -> list[ShownCell]:
        """Return an answer cell, and every added cell that defines the same answer again."""
        if not template.is_answer or template.grade_id not in self.places:
            return self.cell(template)
        place = self.places[template.grade_id]
        own, *below = self.groups[place]
        added = [cell for group in self.groups for cell in group if cell.get("id", "").startswith(ADDED)]
        if template.names:
            copies = [cell for cell in added if template.names & syntax.defines(cell["source"])]
        else:
            copies = [cell for cell in self.groups[place - 1][1:] if cell["cell_type"] == "code"]
        label = OTHER_COPY if template.names else "Added above the answer's cell"
        others = self._shown([own, *(cell for cell in below if cell not in copies)])
        return others + [replace(_passage(cell), label=label) for cell in copies]

    def _shown(self, cells: list[RawCell]) -> list[ShownCell]:
        """Convert cells for display, adding the student's saved output where the grader got an error or no output."""
        passages = []
        for cell in cells:
            passages.append(own := _passage(cell))
            if not own.is_code or (own.pictures and not error_of(cell)):
                continue
            if not (saved := self._saved.get(squeezed(own.text)) or self._saved.get(f"id {grade_id(cell)}")):
                continue
            if grade_id(cell) and not _is_answer(cell):  # What a check prints is no part of the answer.
                saved = replace(saved, printed="", pictures=[] if own.pictures else saved.pictures)
            if saved.pictures or (saved.printed and (error_of(cell) or not own.printed)):
                passages.append(saved)
        return passages

    @cached_property
    def _saved(self) -> dict[str, ShownCell]:
        """The outputs in the notebooks that were handed in, by their cell's text and by its grade id."""
        saved = {}
        for name, path in files_in(self.submitted).items():
            # The file is the student's, so any part of it may be of the wrong kind.
            with suppress(Ungradable, OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
                for cell in parse_notebook(path.read_bytes())["cells"] if ".ipynb" in name.lower() else ():
                    outputs = [each for each in cell.get("outputs", [])[:MOST_OUTPUTS] if "ename" not in each]
                    shown = _passage({"cell_type": "code", "source": "", "outputs": outputs})
                    passage = replace(shown, printed=safe_text(shown.printed), label=SAVED)
                    saved[squeezed("".join(cell["source"]))] = passage
                    if grade_id(cell):
                        saved[f"id {grade_id(cell)}"] = passage
        return saved

    def summary(self, question: WrittenQuestion) -> AnswerSummary:
        passages = [_passage(cell) for cell in self._answer_cells(question)]
        # What code draws may differ from run to run.
        fingerprint = digest([(squeezed(each.text), [] if each.is_code else each.pictures) for each in passages])
        text = "\n\n".join(each.text for each in passages)
        says_nothing = bool(NOTHING.fullmatch(text.replace(question.template.released.strip(), "")[:1000]))
        is_blank = says_nothing and len(text) <= 1000 and not any(each.pictures for each in passages)
        return AnswerSummary(fingerprint[:16], text[:5000], is_blank and not question.is_task)

    def fingerprint(self) -> str:
        """Return a hash of all that the student wrote."""
        cells = (cell for group in self.groups for cell in group)
        return digest([cell["source"] for cell in cells if _is_answer(cell) or ADDED in cell.get("id", "")])[:16]


def _is_answer(cell: RawCell) -> bool:
    return bool(nbgrader_metadata(cell).get("solution"))


def _passage(cell: RawCell) -> ShownCell:
    """Convert a raw cell to its text, printed output and pictures."""
    printed = "\n".join(filter(None, map(_text, cell.get("outputs", []))))
    return ShownCell(cell["cell_type"] == "code", cell["source"], printed, pictures_of(cell))


def _text(output: dict) -> str:
    if output["output_type"] == "error":
        return f"{output['ename']}: {output['evalue']}"
    data = output.get("data", {})
    return "" if pictures_in([data]) else "".join(output.get("text") or data.get("text/plain", "")).rstrip()
