"""Builds the notebook to be graded: the instructor's cells in their order, with the student's own work put in."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz

from helpers.course.assignment import syntax
from helpers.course.assignment.model import ProblemSet, Slot, squeezed
from helpers.course.submissions.given_numbers import doubts_about_numbers
from helpers.course.submissions.handed_in import printable
from helpers.course.submissions.notebooks import Cell, notebooks_in
from helpers.course.submissions.recognise import Recognition

SCHEMA = 3


@dataclass(frozen=True)
class Step:
    """A cell of the rebuilt notebook. One that the student added has no slot."""

    slot: Slot | None
    cell: Cell
    is_students: bool = True

    @property
    def is_blank(self) -> bool:
        return self.slot is not None and self.slot.is_answer and not self.is_students


@dataclass
class Rebuilt:
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # What was handed in, in which a text may name a picture.
    files: dict[str, bytes] = field(default_factory=dict)

    def work(self) -> list[str]:
        return [squeezed(step.cell.text) for step in self.steps if step.is_students]

    def answered(self) -> int:
        return sum(step.is_students and step.slot is not None and step.slot.is_answer for step in self.steps)


def rebuild_submission(files: dict[str, bytes], problem_set: ProblemSet) -> Rebuilt:
    """Of several notebooks, take the one with the most answers; then the rightly named one; then the last by name."""
    found, refused = notebooks_in(files, problem_set)
    candidates = {name: Rebuilder(problem_set.slots, cells).rebuild() for name, cells in found.items()}
    name = max(candidates, key=lambda name: (candidates[name].answered(), name == problem_set.file_name, name))
    chosen, shown = candidates[name], f"“{printable(name)}”"
    chosen.files = files
    chosen.doubts += doubts_about_numbers(found[name], problem_set)
    if name != problem_set.file_name:
        chosen.notes.insert(0, f"{shown} was graded as {problem_set.file_name}.")
    if not files[name].lstrip().startswith(b"{"):
        chosen.notes.append("The file was saved with a byte-order mark, and was read all the same.")
    if rivals := [other for other, rebuilt in candidates.items() if rebuilt.work() != chosen.work()]:
        chosen.doubts.append(
            f"More than one notebook could be the one: {shown} was graded, not {_listed(rivals, '“”')}."
        )
    for other, cause in refused.items():
        (chosen.doubts if other == problem_set.file_name else chosen.notes).append(f"{cause} It was left out.")
    return chosen


def model_answers(problem_set: ProblemSet) -> Rebuilt:
    return Rebuilt([Step(slot, Cell(slot.cell["cell_type"], slot.model), slot.is_answer) for slot in problem_set.slots])


class Rebuilder:
    def __init__(self, slots: tuple[Slot, ...], cells: list[Cell]) -> None:
        self.slots, self.cells = slots, cells
        self.found = Recognition(slots, cells)
        # The one cell that fills each slot, and the cells that stay in the notebook as the student's own.
        self.chosen: dict[int, int] = {}
        self.added = {place: cell for place, cell in enumerate(cells) if place not in self.found.homes}
        self.repairs: dict[str, list[str]] = defaultdict(list)
        self.result = Rebuilt()

    def rebuild(self) -> Rebuilt:
        filled = [self._answer(home) if slot.is_answer else self._given(home) for home, slot in enumerate(self.slots)]
        after = self._placement()
        steps = [*after[-1]]
        for home, own in enumerate(filled):
            steps += [*own, *after[home]]
        self.result.steps = [step for step in steps if step.slot or step.cell.text.strip()]
        self._note_metadata()
        self.result.notes += [sentence.format(_listed(names)) for sentence, names in self.repairs.items()]
        return self.result

    def _answer(self, home: int) -> list[Step]:
        slot, places, attempts = self.slots[home], self.found.places(home), self.found.attempts(home)
        kind = slot.cell["cell_type"]
        if not attempts:
            return self._unanswered(home)
        copies = (
            [place for place in attempts if slot.names & syntax.defines(self.cells[place].text)] if slot.names else []
        )
        copies = copies or attempts
        self.chosen[home] = last = copies[-1]
        cell = replace(self.cells[last], kind=kind)
        others = [place for place in attempts if squeezed(self.cells[place].text) != squeezed(cell.text)]
        if home in self.found.inferred:
            self._repaired("These answers were recognised by their content or position: {}.", slot)
        elif len(places) > 1:
            self._repaired("These cells occur more than once, and each was counted once: {}.", slot)
        if self.cells[last].kind != kind:
            self._repaired("These cells had been changed to another type, and were changed back: {}.", slot)
        if home in self.found.inferred and slot.role == "written":
            return [Step(slot, _joined([self.cells[place] for place in attempts]))]
        self.added.update({place: self.cells[place] for place in others})
        if set(others) & set(copies):
            self.result.doubts.append(f"There are differing copies of the answer {slot.grade_id}; the last was graded.")
        return [Step(slot, cell)]

    def _unanswered(self, home: int) -> list[Step]:
        slot = self.slots[home]
        if places := self.found.places(home):
            self.chosen[home] = places[0]
        if slot.role == "written" and (stray := self._written_into_prompt(home)):
            self._repaired("These answers were written into their question, and were taken from there: {}.", slot)
            return [Step(slot, Cell("markdown", stray))]
        if not places:
            self._repaired("These answer cells are missing: {}.", slot)
            if slot.role == "written" and any(cell.kind != "code" for cell in self.added.values()):
                self.result.doubts.append(f"The answer {slot.grade_id} may be in a text cell that the student added.")
        text = self.cells[places[0]].text if places and slot.role == "answer" else slot.released
        return [Step(slot, Cell(slot.cell["cell_type"], text), is_students=False)]

    def _written_into_prompt(self, home: int) -> str:
        if not (places := self.found.places(home - 1)) or self.slots[home - 1].role != "prose":
            return ""
        prompt, text = self.slots[home - 1].released.strip(), self.cells[places[0]].text.strip()
        return text.removeprefix(prompt).strip() if text.startswith(prompt) else ""

    def _given(self, home: int) -> list[Step]:
        slot, places = self.slots[home], self.found.places(home)
        text = slot.cell["source"] if slot.role == "test" else slot.released
        step = Step(slot, Cell(slot.cell["cell_type"], text), is_students=False)
        if not places:
            if slot.role != "prose":
                self._repaired("These cells were missing, and were restored: {}.", slot)
            return [step]
        self.chosen[home] = nearest = max(places, key=lambda place: fuzz.ratio(self.cells[place].text, slot.released))
        originals = {squeezed(version) for version in (slot.released, text)}
        altered = {place: self.cells[place] for place in places if squeezed(self.cells[place].text) not in originals}
        self.added.update({place: cell for place, cell in altered.items() if place != nearest})
        if slot.role == "prose":
            return [step]
        if len(places) > 1:
            self._repaired("These cells occur more than once, and each was counted once: {}.", slot)
        if self.cells[nearest].kind != "code":
            self._repaired("These cells had been changed to another type, and were changed back: {}.", slot)
        elif nearest in altered:
            return self._altered(step, slot, altered[nearest])
        return [step]

    def _altered(self, step: Step, slot: Slot, cell: Cell) -> list[Step]:
        if slot.role == "given" and not slot.is_locked:
            return [Step(slot, cell)]
        self._repaired("These cells differ from the instructor's, which were used instead: {}.", slot)
        if not (own := syntax.additions(cell.text, step.cell.text, assignments=slot.role != "test")):
            return [step]
        self._repaired("Imports and definitions written into these cells were kept: {}.", slot)
        kept = Step(None, Cell("code", own))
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
        known = {slot.grade_id for slot in self.slots}
        if not grade_ids:
            self.result.notes.append("The nbgrader metadata had been stripped, and was restored.")
        if unknown := [grade_id for grade_id in grade_ids if grade_id not in known]:
            self.result.notes.append(
                f"These grade ids are not in the assignment, and were ignored: {_listed(unknown)}."
            )
        if any(cell.schema not in (None, SCHEMA) for cell in self.cells):
            self.result.notes.append("The nbgrader metadata is of another version, and was replaced.")
        slots = [home for home, slot in enumerate(self.slots) if slot.is_answer]
        if 2 * len(set(slots) & set(self.chosen)) < len(slots):
            self.result.doubts.append("Fewer than half of the answer cells were found; is this the right notebook?")

    def _repaired(self, sentence: str, slot: Slot) -> None:
        self.repairs[sentence].append(slot.grade_id or slot.cell["id"])


def _joined(cells: list[Cell]) -> Cell:
    pictures = [cell.attachments for cell in cells if isinstance(cell.attachments, dict)]
    attachments = {name: picture for each in pictures for name, picture in each.items()}
    return Cell("markdown", "\n\n".join(cell.text for cell in cells), attachments=attachments)


def _listed(names: list[str], quotes: str = "") -> str:
    shown = ", ".join(f"{quotes[:1]}{printable(name)}{quotes[1:]}" for name in names[:6])
    return shown + (f" and {len(names) - 6} more" if len(names) > 6 else "")
