"""Builds the notebook to be graded: the instructor's cells in their order, with the student's own work put in."""

import ast
import re
from collections import defaultdict
from dataclasses import replace
from itertools import takewhile

from helpers.checks.notebook import syntax
from helpers.checks.notebook.added_text import code_defining, own_text, similarity
from helpers.checks.notebook.cells import (
    CHECKS_CELL,
    ID_CELL,
    Cell,
    Rebuilt,
    Risk,
    Step,
    TemplateCell,
    answers_under,
    label,
    listed,
    part,
    printable,
    question_numbers,
    squeezed,
)
from helpers.checks.notebook.recognise import Recognition, is_blank, unmerged
from helpers.checks.notebook.written import ELSEWHERE, Writing, joined

SCHEMA = 3
DOUBLED = "These cells occur more than once, and each was counted once: {}."
RETYPED = "These cells had been changed to another type, and were changed back: {}."
LOOKS_LIKE_A_VALUE = re.compile(r"""\d|["']\w+["']|^\W*[a-h]\W*$""", re.MULTILINE | re.IGNORECASE)


class Rebuilder:
    """Fills each template cell from the student's cells, and notes each repair.

    An `index` counts the template cells, and a `position` counts the cells of the student's notebook.
    """

    def __init__(
        self, templates: tuple[TemplateCell, ...], cells: list[Cell], released_ids: frozenset[str] = frozenset()
    ) -> None:
        self.templates, self.numbers = templates, question_numbers(templates)
        self.result = Rebuilt(released_ids=released_ids)
        self.found = Recognition(templates, cells)
        if (parted := unmerged(self.found)) != cells:
            self.found = Recognition(templates, parted)
            self.result.notes.append("Cells that had been merged were parted again.")
        self.cells, self.writing = self.found.cells, Writing(self.found)
        # The one cell that fills each template cell, and the cells that stay in the notebook as the student's own.
        self.chosen: dict[int, int] = {}
        self.added = {position: cell for position, cell in enumerate(self.cells) if position not in self.found.index_at}
        self.repairs: dict[str, list[str]] = defaultdict(list)

    def rebuild(self) -> Rebuilt:
        ways = {"answer": self._answer, "written": self._written}
        filled = [ways.get(template.role, self._given)(index) for index, template in enumerate(self.templates)]
        after = self._placement()
        steps = [*after[-1]]
        for index, own in enumerate(filled):
            steps += [*own, *after[index]]
        self.result.steps = [step for step in steps if step.template or _is_own_work(step.cell)]
        self._note_metadata()
        self._note_late_answers()
        self.result.notes += [sentence.format(listed(names)) for sentence, names in self.repairs.items()]
        return self.result

    def _answer(self, index: int) -> list[Step]:
        template = self.templates[index]
        if self.found.attempts(index):
            return [Step(template, self._chosen_attempt(index))]
        strays = self._typed_beside(index)
        for text in strays:
            if not is_blank(code := code_defining(template.names, text), template):
                self._repaired("These answers were typed outside their cells, and were taken from there: {}.", template)
                self._risk(template, "had to be taken from another cell", "Type it into a code cell of its own.")
                return [Step(template, Cell("code", code))]
        if value := next(filter(LOOKS_LIKE_A_VALUE.search, strays), ""):
            advice = f"Type it in the answer's cell, as `{min(template.names, default='name')} = …`."
            self._risk(template, f"is blank, but “{printable(squeezed(value), 60)}” was typed in or near it", advice)
        return [self._unanswered(index)]

    def _chosen_attempt(self, index: int) -> Cell:
        template, attempts = self.templates[index], self.found.attempts(index)
        copies = [
            position
            for position in attempts
            if template.names and template.names & syntax.defines(self.cells[position].text)
        ]
        copies = copies or attempts
        self.chosen[index] = last = copies[-1]
        cell = replace(self.cells[last], kind=template.cell["cell_type"])
        others = [position for position in attempts if squeezed(self.cells[position].text) != squeezed(cell.text)]
        if index in self.found.inferred:
            self._repaired("These answers were recognised by their content or position: {}.", template)
        elif len(self.found.positions(index)) > 1:
            self._repaired(DOUBLED, template)
        if self.cells[last].kind != cell.kind:
            self._repaired(RETYPED, template)
        if template.role == "answer":
            self.added.update({position: self.cells[position] for position in others})
            if set(others) & set(copies):
                self._differing(template)
        elif others and index not in self.found.inferred:
            self._differing(template)
        return cell

    def _differing(self, template: TemplateCell) -> None:
        self.result.flag(
            f"There are differing copies of the answer to {self.numbers[template.grade_id]}; the last was graded.",
            f"Keep one answer to {self.numbers[template.grade_id]}, and delete the text of the other cell.",
        )

    def _typed_beside(self, index: int) -> list[str]:
        """Return the texts that were typed in or near a blank answer: in its cell, its prompt, its checks or below."""
        tests = takewhile(lambda later: self.templates[later].role == "test", range(index + 1, len(self.templates)))
        given = [
            *self.found.prompts(index),
            *(position for each in (index, *tests) for position in self.found.positions(each)),
        ]
        added = (self.cells[position] for position in self.found.question(index))
        return [own_text(self.cells[position], self.templates[self.found.index_at[position]]) for position in given] + [
            cell.text for cell in added if _is_own_work(cell) and (cell.kind != "code" or _is_bare_value(cell.text))
        ]

    def _written(self, index: int) -> list[Step]:
        template, attempts = self.templates[index], self.found.attempts(index)
        if attempts:
            self._chosen_attempt(index)
        # Of identical copies, one is enough.
        parts = dict({squeezed(self.cells[p].text): (p, self.cells[p]) for p in attempts}.values())
        if beside := self.writing.beside(index):
            self._repaired("Text from the question's own cell or from cells under it was added to these: {}.", template)
            parts |= {position: self.writing.passages[position] for position in beside}
            self.added = {p: cell for p, cell in self.added.items() if p not in beside or cell.kind == "code"}
        cells = [parts[position] for position in sorted(parts)]
        if strays := list(self.writing.elsewhere(index, self.numbers[template.grade_id], [*attempts, *beside])):
            self._repaired("Text from elsewhere in the notebook is shown to the marker with these: {}.", template)
            cells += [Cell("markdown", ELSEWHERE), *(self.writing.passages[position] for position in strays)]
        if not cells:
            return [self._unanswered(index)]
        if not attempts and (positions := self.found.positions(index)):
            self.chosen[index] = positions[0]
        return [Step(template, joined(cells))]

    def _unanswered(self, index: int) -> Step:
        template = self.templates[index]
        if positions := self.found.positions(index):
            self.chosen[index] = positions[0]
        elif template.grade_id != ID_CELL:
            self._repaired("These answer cells are missing: {}.", template)
        text = self.cells[positions[0]].text if positions and template.role == "answer" else template.released
        return Step(template, Cell(template.cell["cell_type"], text), is_students=False)

    def _given(self, index: int) -> list[Step]:
        template, positions = self.templates[index], self.found.positions(index)
        text = template.cell.get("source", template.released) if template.role == "test" else template.released
        step = Step(template, Cell(template.cell["cell_type"], text), is_students=False)
        if template.role == "prose" and not self._was_seen(index):
            self.result.reworded += answers_under(self.templates, index)
        if not positions:
            if (
                template.role != "prose"
                and template.grade_id != CHECKS_CELL
                and not self.result.is_newer(template.name)
            ):
                self._repaired("These cells were missing, and were restored: {}.", template)
            return [step]
        nearest = max(
            positions,
            key=lambda position: len(positions) > 1 and similarity(self.cells[position].text, template.released, 0),
        )
        self.chosen[index], cell = nearest, self.cells[nearest]
        originals = {squeezed(version) for version in (template.released, text)}
        altered = [
            p for p in positions if _is_own_work(self.cells[p]) and squeezed(self.cells[p].text) not in originals
        ]
        self.added.update({position: self.cells[position] for position in altered if position != nearest})
        if template.role == "prose":
            return [step]
        if len(positions) > 1:
            self._repaired(DOUBLED, template)
        if cell.kind != "code":
            self._repaired(RETYPED, template)
        elif nearest in altered or not cell.text.strip():
            return self._altered(step, template, cell)
        return [replace(step, cell=replace(cell, kind="code", text=text))]

    def _was_seen(self, index: int) -> bool:
        """Return False if the student's notebook shows other wording for this text. Added words do not count."""
        template, positions = self.templates[index], self.found.positions(index)
        wanted, cells = _wording(template.released), [self.cells[position] for position in positions]
        if not self.result.released_ids and any(each.grade_id == CHECKS_CELL for each in self.templates):
            # The manifest went with the folded cell, so the student's edit cannot be told from an earlier wording.
            return any(wanted == _wording(cell.text) for cell in cells)
        if not positions:
            return not self.result.is_newer(template.name)
        return any(wanted == _wording(c.text) if c.is_as_released else wanted in _wording(c.text) for c in cells)

    def _altered(self, step: Step, template: TemplateCell, cell: Cell) -> list[Step]:
        if template.role == "given" and not template.is_locked:
            return [Step(template, cell)]
        self._repaired("These cells differ from the instructor's, which were used instead: {}.", template)
        own, changed = syntax.additions(cell.text, step.cell.text)
        if changed:
            advice = "Move your lines to a cell of your own, and give what they make new names."
            self._risk(template, "was changed, and not all of the change could be kept", advice, changed)
        if not own:
            return [step]
        self._repaired("Imports and definitions written into these cells were kept: {}.", template)
        kept = Step(None, replace(cell, text=own))
        return [kept, step] if template.role == "test" else [step, kept]

    def _placement(self) -> dict[int, list[Step]]:
        """Return the student's own cells, by the template cell that they follow."""
        early = self._early()
        index_at = {position: index for index, position in self.chosen.items()}
        after: dict[int, list[Step]] = defaultdict(list)
        anchor = -1
        for position in range(len(self.cells)):
            if position in index_at and position not in early:
                anchor = max(anchor, index_at[position])
            elif position in self.added:
                while self._is_restored(anchor + 1):
                    anchor += 1
                after[anchor].append(Step(None, self.added[position]))
        return after

    def _is_restored(self, index: int) -> bool:
        return (
            index < len(self.templates)
            and index not in self.chosen
            and self.templates[index].role in ("prose", "setup", "given")
        )

    def _early(self) -> set[int]:
        """Return the positions of cells that were moved above an earlier answer.

        If that answer relies on such a cell, a copy of the cell also runs where the student had it.
        """
        index_at = {position: index for index, position in self.chosen.items()}
        early, code_below, first_answer_below = set[int](), list[str](), len(self.templates)
        for position in reversed(range(len(self.cells))):
            cell, index = self.cells[position], index_at.get(position)
            if index is not None and index > first_answer_below:
                early.add(position)
                template = self.templates[index]
                if template.role in ("answer", "test") and len(self.found.positions(first_answer_below)) == 1:
                    self._repaired("These cells were out of order, and were put back: {}.", template)
                    self._risk(template, "was out of order, and ran in the question's place", "Move it back.")
                needed = set[str]().union(*map(syntax.reads, code_below))
                if template.role in ("answer", "given") and syntax.defines(cell.text) & needed:
                    self.added[position] = replace(cell, kind="code")
            elif index is not None and self.templates[index].is_answer:
                first_answer_below = index
                if self.templates[index].role == "answer":
                    code_below.append(cell.text)
            if position in self.added and self.added[position].kind == "code":
                code_below.append(cell.text)
        return early

    def _note_metadata(self) -> None:
        grade_ids = dict.fromkeys(cell.grade_id for cell in self.cells if cell.grade_id)
        known = {template.grade_id for template in self.templates} | self.result.released_ids
        if not grade_ids:
            self.result.notes.append("The nbgrader metadata had been stripped, and was restored.")
        if unknown := [grade_id for grade_id in grade_ids if grade_id not in known]:
            self.result.notes.append(f"These grade ids are not in the assignment, and were ignored: {listed(unknown)}.")
        if any(part(cell.nbgrader_metadata, "schema_version") not in (None, SCHEMA) for cell in self.cells):
            self.result.notes.append("The nbgrader metadata is of another version, and was replaced.")
        templates = [index for index, template in enumerate(self.templates) if template.is_answer]
        if 2 * len(set(templates) & set(self.chosen)) < len(templates):
            self.result.flag(
                "Fewer than half of the answer cells were found; is this the right notebook?",
                "If it is, put each answer in a cell under its question.",
            )

    def _note_late_answers(self) -> None:
        """Record a risk for each answer that is set again below its check, which can work in a student's kernel."""
        checked: dict[str, TemplateCell] = {}
        latest = None
        for step in self.result.steps:
            if step.role == "test":
                checked |= dict.fromkeys(latest.names, latest) if latest else {}
            elif step.is_students and step.cell.kind == "code":
                for name in sorted(syntax.defines(step.cell.text) & checked.keys() - _names(step)):
                    advice = "If the later one is your answer, move it into the answer's cell."
                    self._risk(checked[name], "is given again below its check, where it does not count", advice)
            if step.template and step.template.role == "answer":
                latest = step.template

    def _repaired(self, sentence: str, template: TemplateCell) -> None:
        self.repairs[sentence].append(self._label(template))

    def _risk(self, template: TemplateCell, predicate: str, advice: str, names: frozenset[str] = frozenset()) -> None:
        self.result.risks.append(Risk(f"T{self._label(template)[1:]} {predicate}.", advice, names or template.names))

    def _label(self, template: TemplateCell) -> str:
        return label(Step(template, Cell("", "")), self.numbers)


def _wording(text: str) -> str:
    """Return the words, numbers and signs of a prompt, without its points and its layout."""
    return " ".join(re.findall(r"\w+|[-+−<>=/]", re.sub(r"\([\d.]+ points?\)", "", text)))


def _names(step: Step) -> frozenset[str]:
    return step.template.names if step.template else frozenset()


def _is_own_work(cell: Cell) -> bool:
    return bool(cell.text.strip()) and not cell.is_as_released


def _is_bare_value(code: str) -> bool:
    return all(isinstance(each, ast.Expr) for each in syntax.statements(code)) and syntax.reads(code) <= {"np"}
