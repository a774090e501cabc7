"""Students' answers, taken from their autograded notebooks."""

import re
from dataclasses import dataclass
from pathlib import Path

from helpers.checks.handin_cells import RawCell, grade_id
from helpers.course.assignment.model import Slot, squeezed
from helpers.course.gradebook.autograded import ADDED, FOR_THE_INSTRUCTOR, read_cells
from helpers.course.marking.questions import WrittenQuestion
from helpers.course.pages.results import pictures_in, pictures_of
from helpers.course.submissions.handed_in import digest

# What students type for no answer. A lone “No” or “0” may be one.
NOTHING = re.compile(r"[\s.?…_*–—-]*(?:n/a|todo|tbd|idk|skip(?:ped)?|no idea|i do(?:n['’]?t| not) know)?[\s.!?]*", re.I)


@dataclass(frozen=True)
class Passage:
    """One cell of a student's, as it is shown."""

    is_code: bool
    text: str
    printed: str
    pictures: list[str]


@dataclass(frozen=True)
class Digest:
    """What is kept of each answer in a class, to list them without opening every notebook again."""

    fingerprint: str
    text: str
    is_blank: bool


class Work:
    """One autograded notebook: a cell for each of the problem set's, and the student's own cells after each."""

    def __init__(self, path: Path) -> None:
        self.groups: list[list[RawCell]] = [[]]
        for cell in read_cells(path):
            if cell.get("id", "").startswith(ADDED):
                self.groups[-1].append(cell)
            elif FOR_THE_INSTRUCTOR not in cell["metadata"].get("tags", ()):
                self.groups.append([cell])
        self.places = {grade_id(group[0]): place for place, group in enumerate(self.groups) if place}

    def answer(self, question: WrittenQuestion) -> list[Passage]:
        """With the cells that the student added between the prompt and the next question."""
        if (place := self.places.get(question.slot.grade_id)) is None:
            return []
        own, *below = self.groups[place]
        if question.is_task:
            return [_passage(cell) for cell in below + self._answer_cells_after(place)]
        before, *above = self.groups[place - 1] or [own]
        is_prompt = not _is_answer(before) and (before["cell_type"] != "code" or "show_question(" in before["source"])
        cells = [*above * is_prompt, own, *below]
        is_stub = squeezed(own["source"]) == squeezed(question.slot.released) and not own.get("attachments")
        return [_passage(cell) for cell in cells if not (cell is own and is_stub)]

    def _answer_cells_after(self, place: int) -> list[RawCell]:
        cells: list[RawCell] = []
        for group in self.groups[place + 1 :]:
            if group[0]["cell_type"] != "code" and not _is_answer(group[0]):
                break
            cells += group
        return cells

    def cell(self, slot: Slot) -> list[Passage]:
        """With the cells that the student added below it. Of a test, only what it drew."""
        if slot.grade_id:
            group = self.groups[self.places[slot.grade_id]] if slot.grade_id in self.places else []
        else:
            group = next((group for group in self.groups[1:] if group[0].get("id") == slot.cell["id"]), [])
        passages = [_passage(cell) for cell in group]
        if passages and slot.role == "test":
            passages[0] = Passage(True, "", "", passages[0].pictures)
        return [passage for passage in passages if passage.text or passage.pictures]

    def digest(self, question: WrittenQuestion) -> Digest:
        passages = self.answer(question)
        # What code draws may differ from run to run.
        fingerprint = digest([(squeezed(each.text), [] if each.is_code else each.pictures) for each in passages])
        text = "\n\n".join(each.text for each in passages)
        says_nothing = bool(NOTHING.fullmatch(text.replace(question.slot.released.strip(), "")[:1000]))
        is_blank = says_nothing and len(text) <= 1000 and not any(each.pictures for each in passages)
        return Digest(fingerprint[:16], text[:5000], is_blank and not question.is_task)

    def fingerprint(self) -> str:
        """Of all that the student wrote."""
        cells = (cell for group in self.groups for cell in group)
        return digest([cell["source"] for cell in cells if _is_answer(cell) or ADDED in cell.get("id", "")])[:16]


def _is_answer(cell: RawCell) -> bool:
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


def _passage(cell: RawCell) -> Passage:
    printed = "\n".join(filter(None, map(_text, cell.get("outputs", []))))
    return Passage(cell["cell_type"] == "code", cell["source"], printed, pictures_of(cell))


def _text(output: dict) -> str:
    if output["output_type"] == "error":
        return f"{output['ename']}: {output['evalue']}"
    data = output.get("data", {})
    return "" if pictures_in([data]) else "".join(output.get("text") or data.get("text/plain", "")).rstrip()
