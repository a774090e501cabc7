"""A rubric's items, and the gradebook's copy of each rubric: the one that its marks were last worked out by."""

from dataclasses import asdict, dataclass

from nbgrader.api import Gradebook
from sqlalchemy import delete, insert, select

from helpers.course.store.tables import RUBRICS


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
