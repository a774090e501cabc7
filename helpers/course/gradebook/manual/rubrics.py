"""A rubric: how it is read from a cell's mark scheme, written back there, and stored in the gradebook."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from nbgrader.api import Gradebook
from rapidfuzz import fuzz
from sqlalchemy import delete, insert, select
from traitlets.config import Config

from helpers.course.store.tables import RUBRICS
from helpers.course.submitted import digest

BULLET = r"(?:[-*+•]|\d+[.)])\s+"
POINTS = r"(?P<points>[-+−]?(?:\d+(?:[.,]\d+)?|\.\d+))\s*(?:points?|pts?|marks?)\b\.?"
ITEM_FORMS = [
    re.compile(rf"(?:{BULLET})?[*(\[]*{POINTS}[*)\]]*\s*[:–—-]\**\s+(?P<text>\S.*)", re.IGNORECASE),
    re.compile(rf"{BULLET}[*(\[]*{POINTS}[*)\]]*\s+(?P<text>\S.*)", re.IGNORECASE),
    re.compile(rf"{BULLET}(?P<text>\S.*?)\s*[(\[]{POINTS}[)\]]\.?", re.IGNORECASE),
]
STILL_THE_SAME_ITEM = 70


@dataclass(frozen=True)
class Item:
    id: str
    points: float
    text: str


Rubric = tuple[Item, ...]


def read_rubrics(book: Gradebook) -> dict[str, Rubric]:
    return {cell: tuple(Item(**item) for item in items) for cell, items in book.db.execute(select(RUBRICS))}


def write_rubric(book: Gradebook, cell: str, rubric: Rubric) -> None:
    book.db.execute(delete(RUBRICS).where(RUBRICS.c.cell == cell))
    book.db.execute(insert(RUBRICS), {"cell": cell, "items": [asdict(item) for item in rubric]})


@dataclass(frozen=True)
class SchemeItem:
    """An item, and the lines of the cell on which it stands."""

    points: float
    text: str
    lines: range


class Scheme:
    """The text of one cell in source/: a model answer, and a mark scheme if it has one."""

    def __init__(self, source: str, is_code: bool, config: Config) -> None:
        self.lines, self.prefix = source.split("\n"), "# " if is_code else ""
        # Importing nbgrader's preprocessors for their defaults would slow every `course grade`.
        self.begin = config.ClearMarkScheme.get("begin_mark_scheme_delimeter", "BEGIN MARK SCHEME")
        self.end = config.ClearMarkScheme.get("end_mark_scheme_delimeter", "END MARK SCHEME")
        begin_solution = config.ClearSolutions.get("begin_solution_delimeter", "BEGIN SOLUTION")
        self.end_solution = config.ClearSolutions.get("end_solution_delimeter", "END SOLUTION")
        self.delimiters = (self.begin, self.end, begin_solution, self.end_solution)
        self.items: list[SchemeItem] = []
        outside, guidance, is_inside = [], [], False
        for number, line in enumerate(self.lines):
            if any(delimiter in line for delimiter in self.delimiters):
                is_inside = (is_inside or self.begin in line) and self.end not in line
            elif not is_inside:
                outside.append(line)
            elif not self._take_item(number, bare := re.sub(r"^\s*#+ ?", "", line) if is_code else line):
                guidance.append(bare)
        self.model, self.guidance = "\n".join(outside).strip("\n"), "\n".join(guidance).strip()

    def _take_item(self, number: int, line: str) -> bool:
        if found := next(filter(None, (form.fullmatch(line.strip()) for form in ITEM_FORMS)), None):
            points = float(found["points"].replace("−", "-").replace(",", "."))
            self.items.append(SchemeItem(points, found["text"], range(number, number + 1)))
            return True
        if self.items and (last := self.items[-1]).lines.stop == number and line.strip() and line[0].isspace():
            self.items[-1] = SchemeItem(last.points, f"{last.text} {line.strip()}", range(last.lines.start, number + 1))
            return True
        return False

    def rubric(self, known: Rubric) -> Rubric:
        """Return the items. One that is worded much like a known item keeps that item's id."""
        similarity = sorted(
            (-fuzz.ratio(listed.text, item.text), abs(place - former), place, item.id)
            for place, listed in enumerate(self.items)
            for former, item in enumerate(known)
        )
        ids: dict[int, str] = {}
        for negated, _, place, item_id in similarity:
            if -negated >= STILL_THE_SAME_ITEM and place not in ids and item_id not in ids.values():
                ids[place] = item_id
        return tuple(
            Item(ids.get(place) or new_item_id(listed.text, place, known), listed.points, listed.text)
            for place, listed in enumerate(self.items)
        )

    def rewritten(self, items: Sequence[Item]) -> str:
        """Return the cell's text with these items in place of the old ones, and every other line unchanged."""
        lines = list(self.lines)
        new = [self._line(item) for item in items]
        if not any(self.end in line for line in lines):
            # nbgrader wants a scheme inside the solution, which it clears from the students' copy.
            at = max((n for n, line in enumerate(lines) if self.end_solution in line), default=len(lines))
            lines[at:at] = [f"{self.prefix}=== {self.begin} ===", f"{self.prefix}=== {self.end} ==="]
        end = max(number for number, line in enumerate(lines) if self.end in line)
        after = self.items[-1].lines.stop if self.items else end
        lines[after:after] = new[len(self.items) :]
        for place, listed in reversed(list(enumerate(self.items))):
            if [(item.points, item.text) for item in items[place : place + 1]] != [(listed.points, listed.text)]:
                lines[listed.lines.start : listed.lines.stop] = new[place : place + 1]
        return "\n".join(lines)

    def _line(self, item: Item) -> str:
        return f"{self.prefix}- {item.points:g} point{'' if abs(item.points) == 1 else 's'}: {item.text}"


def new_item_id(text: str, place: int, known: Rubric) -> str:
    return digest([text, place, [item.id for item in known]])[:8]
