"""The rules for running a rebuilt notebook's cells.

The grader, the student's last cell and `course check` run code in different processes, and all follow this plan.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Step, TemplateCell
from helpers.checks.notebook.names import IMPORTS

# The instructor's own cell may have large libraries to load.
SETUP_SECONDS = 60


@dataclass(frozen=True)
class PlannedCell:
    position: int
    step: Step
    # What to run, or "" if the cell is skipped.
    code: str
    # The part of it that also runs where the tests do, so that a student cannot replace their data or imports.
    instructors_code: str
    # What the checks may read: the cells that have run before this one, without the tests.
    earlier_code: tuple[str, ...]
    # Whether the latest answer, which a test is about, was left blank.
    is_answer_blank: bool
    # For a test: the names that it defines and that the student's later cells use, as they could in their kernel.
    lent_names: frozenset[str]

    def seconds(self, cell_seconds: float) -> float:
        """Return the time limit of this cell, given that of an ordinary one."""
        return max(cell_seconds, SETUP_SECONDS) if self.step.role == "setup" else cell_seconds


def plan(steps: Sequence[Step], *, is_plain: bool = False) -> list[PlannedCell]:
    """Return the code cells in order, each with how it is run. As in nbgrader, a plain assignment skips none."""
    planned, earlier, defined, is_answer_blank = [], list[str](), set[str](), False
    for position, step in enumerate(steps):
        if step.cell.kind != "code":
            continue
        template, code = step.template, step.cell.text
        # A placeholder would wipe out an answer that stands in another cell.
        is_elsewhere = bool(not is_plain and template and step.is_blank and template.names & defined)
        if is_elsewhere or (not is_plain and _only_shows(step)):
            code = ""
        if template and template.is_answer:
            is_answer_blank = step.is_blank and not is_elsewhere
        lent = _lent_names(steps, position) if step.role == "test" and not is_plain else frozenset()
        ours = _instructors_code(template) if template and code else ""
        planned.append(PlannedCell(position, step, code, ours, tuple(earlier), is_answer_blank, lent))
        if step.role != "test":
            earlier.append(code)
            defined |= syntax.defines(code) if step.is_students else set()
    return planned


def _only_shows(step: Step) -> bool:
    """Return whether this is the last cell, or one that shows a prompt with the student's own numbers."""
    shows = step.grade_id == "hand-in" or f'show_question("{step.grade_id}")' in step.cell.text
    return shows and not step.is_students


def _instructors_code(template: TemplateCell) -> str:
    if template.role == "setup":
        return syntax.python_of(template.released)
    statements = syntax.statements(template.released) if template.role == "given" else ()
    return "\n".join(ast.unparse(each) for each in statements if isinstance(each, IMPORTS))


def _lent_names(steps: Sequence[Step], position: int) -> frozenset[str]:
    template = steps[position].template
    offered = syntax.defines(template.released) if template else frozenset()
    before, after = (
        [step.cell.text for step in part if step.cell.kind == "code" and step.role != "test"]
        for part in (steps[:position], steps[position:])
    )
    return offered.intersection(set().union(*map(syntax.reads, after))).difference(*map(syntax.defines, before))
