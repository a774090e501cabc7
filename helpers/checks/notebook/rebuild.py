"""Builds the notebook to be graded: the instructor's cells in their order, with the student's own work put in."""

import ast
import re
from collections import defaultdict
from dataclasses import replace
from itertools import takewhile

from helpers.checks.notebook import syntax
from helpers.checks.notebook.added_text import code_defining, likeness, own_text
from helpers.checks.notebook.cells import (
    CHECKS_CELL,
    ID_CELL,
    Cell,
    Rebuilt,
    Risk,
    Slot,
    Step,
    answers_under,
    label,
    listed,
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
    def __init__(self, slots: tuple[Slot, ...], cells: list[Cell], released_ids: frozenset[str] = frozenset()) -> None:
        self.slots, self.numbers = slots, question_numbers(slots)
        self.result = Rebuilt(released_ids=released_ids)
        self.found = Recognition(slots, cells)
        if (parted := unmerged(self.found)) != cells:
            self.found = Recognition(slots, parted)
            self.result.notes.append("Cells that had been merged were parted again.")
        self.cells, self.writing = self.found.cells, Writing(self.found)
        # The one cell that fills each slot, and the cells that stay in the notebook as the student's own.
        self.chosen: dict[int, int] = {}
        self.added = {place: cell for place, cell in enumerate(self.cells) if place not in self.found.homes}
        self.repairs: dict[str, list[str]] = defaultdict(list)

    def rebuild(self) -> Rebuilt:
        ways = {"answer": self._answer, "written": self._written}
        filled = [ways.get(slot.role, self._given)(home) for home, slot in enumerate(self.slots)]
        after = self._placement()
        steps = [*after[-1]]
        for home, own in enumerate(filled):
            steps += [*own, *after[home]]
        self.result.steps = [step for step in steps if step.slot or _is_own_work(step.cell)]
        self._note_metadata()
        self._note_late_answers()
        self.result.notes += [sentence.format(listed(names)) for sentence, names in self.repairs.items()]
        return self.result

    def _answer(self, home: int) -> list[Step]:
        slot = self.slots[home]
        if self.found.attempts(home):
            return [Step(slot, self._chosen_attempt(home))]
        strays = self._typed_beside(home)
        for text in strays:
            if not is_blank(code := code_defining(slot.names, text), slot):
                self._repaired("These answers were typed outside their cells, and were taken from there: {}.", slot)
                self._risk(slot, "had to be taken from another cell", "Type it into a code cell of its own.")
                return [Step(slot, Cell("code", code))]
        if value := next(filter(LOOKS_LIKE_A_VALUE.search, strays), ""):
            advice = f"Type it in the answer's cell, as `{min(slot.names, default='name')} = …`."
            self._risk(slot, f"is blank, but “{printable(squeezed(value), 60)}” was typed in or near it", advice)
        return [self._unanswered(home)]

    def _chosen_attempt(self, home: int) -> Cell:
        slot, attempts = self.slots[home], self.found.attempts(home)
        copies = [place for place in attempts if slot.names and slot.names & syntax.defines(self.cells[place].text)]
        copies = copies or attempts
        self.chosen[home] = last = copies[-1]
        cell = replace(self.cells[last], kind=slot.cell["cell_type"])
        others = [place for place in attempts if squeezed(self.cells[place].text) != squeezed(cell.text)]
        if home in self.found.inferred:
            self._repaired("These answers were recognised by their content or position: {}.", slot)
        elif len(self.found.places(home)) > 1:
            self._repaired(DOUBLED, slot)
        if self.cells[last].kind != cell.kind:
            self._repaired(RETYPED, slot)
        if slot.role == "answer":
            self.added.update({place: self.cells[place] for place in others})
            if set(others) & set(copies):
                self._differing(slot)
        elif others and home not in self.found.inferred:
            self._differing(slot)
        return cell

    def _differing(self, slot: Slot) -> None:
        self.result.doubt(
            f"There are differing copies of the answer to {self.numbers[slot.grade_id]}; the last was graded.",
            f"Keep one answer to {self.numbers[slot.grade_id]}, and delete the text of the other cell.",
        )

    def _typed_beside(self, home: int) -> list[str]:
        """What was typed into a blank answer's cell, its prompt and its checks, and as text or a bare value below."""
        tests = takewhile(lambda later: self.slots[later].role == "test", range(home + 1, len(self.slots)))
        given = [*self.found.prompts(home), *(place for each in (home, *tests) for place in self.found.places(each))]
        added = (self.cells[place] for place in self.found.question(home))
        return [own_text(self.cells[place], self.slots[self.found.homes[place]]) for place in given] + [
            cell.text for cell in added if _is_own_work(cell) and (cell.kind != "code" or _is_bare_value(cell.text))
        ]

    def _written(self, home: int) -> list[Step]:
        slot, attempts = self.slots[home], self.found.attempts(home)
        if attempts:
            self._chosen_attempt(home)
        # Of identical copies, one is enough.
        parts = dict({squeezed(self.cells[p].text): (p, self.cells[p]) for p in attempts}.values())
        if beside := self.writing.beside(home):
            self._repaired("Text from the question's own cell or from cells under it was added to these: {}.", slot)
            parts |= {place: self.writing.passages[place] for place in beside}
            self.added = {p: cell for p, cell in self.added.items() if p not in beside or cell.kind == "code"}
        cells = [parts[place] for place in sorted(parts)]
        if strays := list(self.writing.elsewhere(home, self.numbers[slot.grade_id], [*attempts, *beside])):
            self._repaired("Text from elsewhere in the notebook is shown to the marker with these: {}.", slot)
            cells += [Cell("markdown", ELSEWHERE), *(self.writing.passages[place] for place in strays)]
        if not cells:
            return [self._unanswered(home)]
        if not attempts and (places := self.found.places(home)):
            self.chosen[home] = places[0]
        return [Step(slot, joined(cells))]

    def _unanswered(self, home: int) -> Step:
        slot = self.slots[home]
        if places := self.found.places(home):
            self.chosen[home] = places[0]
        elif slot.grade_id != ID_CELL:
            self._repaired("These answer cells are missing: {}.", slot)
        text = self.cells[places[0]].text if places and slot.role == "answer" else slot.released
        return Step(slot, Cell(slot.cell["cell_type"], text), is_students=False)

    def _given(self, home: int) -> list[Step]:
        slot, places = self.slots[home], self.found.places(home)
        text = slot.cell.get("source", slot.released) if slot.role == "test" else slot.released
        step = Step(slot, Cell(slot.cell["cell_type"], text), is_students=False)
        if slot.role == "prose" and not self._was_seen(home):
            self.result.reworded += answers_under(self.slots, home)
        if not places:
            if slot.role != "prose" and slot.grade_id != CHECKS_CELL and not self.result.is_newer(_name(slot)):
                self._repaired("These cells were missing, and were restored: {}.", slot)
            return [step]
        nearest = max(places, key=lambda place: len(places) > 1 and likeness(self.cells[place].text, slot.released, 0))
        self.chosen[home], cell = nearest, self.cells[nearest]
        originals = {squeezed(version) for version in (slot.released, text)}
        altered = [p for p in places if _is_own_work(self.cells[p]) and squeezed(self.cells[p].text) not in originals]
        self.added.update({place: self.cells[place] for place in altered if place != nearest})
        if slot.role == "prose":
            return [step]
        if len(places) > 1:
            self._repaired(DOUBLED, slot)
        if cell.kind != "code":
            self._repaired(RETYPED, slot)
        elif nearest in altered or not cell.text.strip():
            return self._altered(step, slot, cell)
        return [replace(step, cell=replace(cell, kind="code", text=text))]

    def _was_seen(self, home: int) -> bool:
        """Whether nothing shows that the student read other words here. They may have added words of their own."""
        slot, places = self.slots[home], self.found.places(home)
        if not places:
            return not self.result.is_newer(_name(slot))
        wanted, cells = _wording(slot.released), [self.cells[place] for place in places]
        return any(wanted == _wording(c.text) if c.is_as_released else wanted in _wording(c.text) for c in cells)

    def _altered(self, step: Step, slot: Slot, cell: Cell) -> list[Step]:
        if slot.role == "given" and not slot.is_locked:
            return [Step(slot, cell)]
        self._repaired("These cells differ from the instructor's, which were used instead: {}.", slot)
        own, changed = syntax.additions(cell.text, step.cell.text)
        if changed:
            advice = "Move your lines to a cell of your own, and give what they make new names."
            self._risk(slot, "was changed, and not all of the change could be kept", advice, changed)
        if not own:
            return [step]
        self._repaired("Imports and definitions written into these cells were kept: {}.", slot)
        kept = Step(None, replace(cell, text=own))
        return [kept, step] if slot.role == "test" else [step, kept]

    def _placement(self) -> dict[int, list[Step]]:
        """The student's own cells, by the slot that they follow."""
        early = self._early()
        homes = {place: home for home, place in self.chosen.items()}
        after: dict[int, list[Step]] = defaultdict(list)
        anchor = -1
        for place in range(len(self.cells)):
            if place in homes and place not in early:
                anchor = max(anchor, homes[place])
            elif place in self.added:
                while self._is_restored(anchor + 1):
                    anchor += 1
                after[anchor].append(Step(None, self.added[place]))
        return after

    def _is_restored(self, home: int) -> bool:
        return (
            home < len(self.slots) and home not in self.chosen and self.slots[home].role in ("prose", "setup", "given")
        )

    def _early(self) -> set[int]:
        """The cells that stand above an answer that they should follow. One that it relies on runs there as well."""
        homes = {place: home for home, place in self.chosen.items()}
        early, needed, first_answer_below = set[int](), set[str](), len(self.slots)
        for place in reversed(range(len(self.cells))):
            cell, home = self.cells[place], homes.get(place)
            if home is not None and home > first_answer_below:
                early.add(place)
                slot = self.slots[home]
                if slot.role in ("answer", "test") and len(self.found.places(first_answer_below)) == 1:
                    self._repaired("These cells were out of order, and were put back: {}.", slot)
                    self._risk(slot, "was out of order, and ran in the question's place", "Move it back.")
                if slot.role in ("answer", "given") and syntax.defines(cell.text) & needed:
                    self.added[place] = replace(cell, kind="code")
            elif home is not None and self.slots[home].is_answer:
                first_answer_below = home
                needed |= syntax.reads(cell.text) if self.slots[home].role == "answer" else set()
            if place in self.added and self.added[place].kind == "code":
                needed |= syntax.reads(cell.text)
        return early

    def _note_metadata(self) -> None:
        grade_ids = dict.fromkeys(cell.grade_id for cell in self.cells if cell.grade_id)
        known = {slot.grade_id for slot in self.slots} | self.result.released_ids
        if not grade_ids:
            self.result.notes.append("The nbgrader metadata had been stripped, and was restored.")
        if unknown := [grade_id for grade_id in grade_ids if grade_id not in known]:
            self.result.notes.append(f"These grade ids are not in the assignment, and were ignored: {listed(unknown)}.")
        if any(cell.schema not in (None, SCHEMA) for cell in self.cells):
            self.result.notes.append("The nbgrader metadata is of another version, and was replaced.")
        slots = [home for home, slot in enumerate(self.slots) if slot.is_answer]
        if 2 * len(set(slots) & set(self.chosen)) < len(slots):
            self.result.doubt(
                "Fewer than half of the answer cells were found; is this the right notebook?",
                "If it is, put each answer in a cell under its question.",
            )

    def _note_late_answers(self) -> None:
        """In their own kernel a student can run a cell further down, and then the check above it."""
        checked: dict[str, Slot] = {}
        latest = None
        for step in self.result.steps:
            if step.slot and step.slot.role == "test":
                checked |= dict.fromkeys(latest.names, latest) if latest else {}
            elif step.is_students and step.cell.kind == "code":
                for name in sorted(syntax.defines(step.cell.text) & checked.keys() - _names(step)):
                    advice = "If the later one is your answer, move it into the answer's cell."
                    self._risk(checked[name], "is given again below its check, where it does not count", advice)
            if step.slot and step.slot.role == "answer":
                latest = step.slot

    def _repaired(self, sentence: str, slot: Slot) -> None:
        self.repairs[sentence].append(self._label(slot))

    def _risk(self, slot: Slot, predicate: str, advice: str, names: frozenset[str] = frozenset()) -> None:
        self.result.risks.append(Risk(f"T{self._label(slot)[1:]} {predicate}.", advice, names or slot.names))

    def _label(self, slot: Slot) -> str:
        return label(Step(slot, Cell("", "")), self.numbers)


def _name(slot: Slot) -> str:
    return slot.grade_id or slot.cell["id"]


def _wording(text: str) -> str:
    """Return the words, numbers and signs of a prompt, without its points and its layout."""
    return " ".join(re.findall(r"\w+|[-+−<>=/]", re.sub(r"\([\d.]+ points?\)", "", text)))


def _names(step: Step) -> frozenset[str]:
    return step.slot.names if step.slot else frozenset()


def _is_own_work(cell: Cell) -> bool:
    return bool(cell.text.strip()) and not cell.is_as_released


def _is_bare_value(code: str) -> bool:
    return all(isinstance(each, ast.Expr) for each in syntax.statements(code)) and syntax.reads(code) <= {"np"}
