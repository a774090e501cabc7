"""A plain nbgrader assignment is run in the student's own order, unless its notebook is damaged."""

from collections import Counter
from dataclasses import replace

from helpers.checks.notebook.cells import Cell, Rebuilt, Risk, Slot, Step, squeezed
from helpers.checks.notebook.recognise import is_blank

AS_HANDED_IN = (
    "Cells were moved, changed or deleted, or an answer stands outside its cell. As in nbgrader, the cells were run "
    "as they stand, with the instructor's text in the locked ones."
)


def in_own_order(repaired: Rebuilt, cells: list[Cell], slots: tuple[Slot, ...]) -> Rebuilt:
    """Build the notebook as nbgrader does, if each of the assignment's grade ids is in it exactly once.

    Where the repairs would have run other code, any points that are lost go to review.
    """
    if Counter(cell.grade_id for cell in cells if cell.grade_id) != Counter(s.grade_id for s in slots if s.grade_id):
        return repaired
    marked = {step.slot.grade_id: step for step in repaired.steps if step.slot and step.slot.grade_id}
    unmarked = {_text(slot.cell["cell_type"], slot.released): slot for slot in slots if not slot.grade_id}
    steps = []
    for cell in cells:
        if not cell.grade_id:
            slot = unmarked.pop(_text(cell.kind, cell.text), None)
            steps += [Step(slot, cell, is_students=slot is None)] if slot or cell.text.strip() else []
        elif (slot := marked[cell.grade_id].slot) and slot.cell["cell_type"] == "code" and not slot.is_locked:
            is_students = not is_blank(cell.text, slot)
            steps.append(Step(slot, replace(cell, kind="code"), is_students))
        else:
            steps.append(marked[cell.grade_id])
    if _code(steps) == _code(repaired.steps):
        return repaired
    risks = [Risk(AS_HANDED_IN, "", test=slot.grade_id) for slot in slots if slot.role == "test"]
    return replace(repaired, steps=steps, notes=[], doubts=[], risks=risks)


def _text(kind: str, text: str) -> tuple[str, str]:
    return kind, squeezed(text)


def _code(steps: list[Step]) -> list[str]:
    return [step.cell.text.strip() for step in steps if step.cell.kind == "code" and step.cell.text.strip()]
