"""The cells of a problem set: what each is for, and whether a student's copy still has them."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any, Literal

Cell = dict[str, Any]
Role = Literal["answer", "written", "test", "given"]

MANIFEST_KEY = "pca_course"
MANIFEST_FORMAT = 1
HEADING = re.compile(r"^###[ \t]+(.+?)(?:[ \t]*\([\d.]+ points?\))?[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class ReleasedCell:
    """One of nbgrader's cells, as it was released."""

    id: str
    role: Role
    cell_type: str
    question: str
    digest: str

    @property
    def label(self) -> str:
        if self.role == "given":
            return f"The given cell “{self.id}”"
        return f"The {'check' if self.role == 'test' else 'answer'} cell of {self.question}"


def grade_id(cell: Cell) -> str | None:
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def role(cell: Cell) -> Role:
    marks = cell["metadata"].get("nbgrader", {})
    if marks.get("solution") or marks.get("task"):
        return "answer" if cell["cell_type"] == "code" else "written"
    return "test" if marks.get("grade") else "given"


def digest(cell: Cell) -> str:
    """A fingerprint of the text that ignores the blanks which editors add and remove."""
    lines = [line.rstrip() for line in cell["source"].splitlines() if line.strip()]
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]


def slots(cells: list[Cell]) -> list[ReleasedCell]:
    found, question = [], ""
    for cell in cells:
        if cell["cell_type"] == "markdown" and role(cell) == "given":
            question = [question, *HEADING.findall(cell["source"])][-1]
        if name := grade_id(cell):
            found.append(ReleasedCell(name, role(cell), cell["cell_type"], question or name, digest(cell)))
    return found


def places(slot: ReleasedCell, cells: list[Cell]) -> list[int]:
    """Where a slot's cell now is. The cell id serves where an editor has dropped nbgrader's metadata."""
    return [index for index, cell in enumerate(cells) if (grade_id(cell) or cell.get("id")) == slot.id]


def damage(released: list[ReleasedCell], cells: list[Cell]) -> list[str]:
    """A sentence for each cell that is missing, duplicated, retyped, edited or moved."""
    found, answer_at = [], -1
    for slot in released:
        at = places(slot, cells)
        if not at:
            found.append(f"{slot.label} is missing.")
            continue
        if len(at) > 1:
            found.append(f"{slot.label} is there {len(at)} times. Keep one.")
        elif cells[at[0]]["cell_type"] != slot.cell_type:
            found.append(f"{slot.label} is no longer a {slot.cell_type} cell. Change its type back.")
        elif slot.role in ("test", "given") and digest(cells[at[0]]) != slot.digest:
            found.append(f"{slot.label} has been edited. Grading uses the original.")
        elif slot.role == "test" and at[0] < answer_at:
            found.append(f"{slot.label} is above its answer. Move it back.")
        if slot.role == "answer":
            answer_at = at[0]
    return list(dict.fromkeys(found))
