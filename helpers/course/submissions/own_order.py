"""A plain nbgrader assignment is run in the student's own order, unless its notebook is damaged."""

from collections import Counter
from dataclasses import replace

from helpers.checks.notebook.cells import Cell, Rebuilt, Risk, Step, TemplateCell, squeezed
from helpers.checks.notebook.recognise import is_blank

AS_HANDED_IN = (
    "Cells were moved, changed or deleted, or an answer stands outside its cell. As in nbgrader, the cells were run "
    "as they stand, with the instructor's text in the locked ones."
)


def in_own_order(repaired: Rebuilt, cells: list[Cell], templates: tuple[TemplateCell, ...]) -> Rebuilt:
    """Build the notebook as nbgrader does, if each of the assignment's grade ids is in it exactly once.

    Where the repairs would have run other code, any points that are lost go to review.
    """
    if Counter(cell.grade_id for cell in cells if cell.grade_id) != Counter(
        s.grade_id for s in templates if s.grade_id
    ):
        return repaired
    marked = {step.template.grade_id: step for step in repaired.steps if step.template and step.template.grade_id}
    unmarked = {
        _text(template.cell["cell_type"], template.released): template
        for template in templates
        if not template.grade_id
    }
    steps = []
    for cell in cells:
        if not cell.grade_id:
            template = unmarked.pop(_text(cell.kind, cell.text), None)
            steps += [Step(template, cell, is_students=template is None)] if template or cell.text.strip() else []
        elif (
            (template := marked[cell.grade_id].template)
            and template.cell["cell_type"] == "code"
            and not template.is_locked
        ):
            is_students = not is_blank(cell.text, template)
            steps.append(Step(template, replace(cell, kind="code"), is_students))
        else:
            steps.append(marked[cell.grade_id])
    if _code(steps) == _code(repaired.steps):
        return repaired
    risks = [Risk(AS_HANDED_IN, "", test=template.grade_id) for template in templates if template.role == "test"]
    return replace(repaired, steps=steps, notes=[], review_flags=[], risks=risks)


def _text(kind: str, text: str) -> tuple[str, str]:
    return kind, squeezed(text)


def _code(steps: list[Step]) -> list[str]:
    return [step.cell.text.strip() for step in steps if step.cell.kind == "code" and step.cell.text.strip()]
