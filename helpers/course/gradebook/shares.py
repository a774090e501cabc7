"""The answers that were given to assistants, and what each assistant sent back."""

from dataclasses import asdict, dataclass
from datetime import datetime

from nbgrader.api import Gradebook
from sqlalchemy import delete, insert, select

from helpers.course.gradebook.markings import Marking
from helpers.course.gradebook.tables import SHARES


@dataclass(frozen=True)
class Share:
    """One answer in one assistant's hands."""

    assignment: str
    key: str
    marker: str
    # A second marking measures agreement, and never becomes the mark.
    is_second: bool = False
    # The answer has since been dealt to somebody else.
    is_withdrawn: bool = False
    # The assistant's latest marking and when they made it; and the latest that went into the gradebook.
    sent: Marking | None = None
    is_set_aside: bool = False
    time: datetime | None = None
    merged: Marking | None = None


def read_shares(book: Gradebook, assignment: str) -> list[Share]:
    rows = book.db.execute(select(SHARES).filter_by(assignment=assignment).order_by(SHARES.c.marker)).mappings()
    return [Share(**{**row, "sent": _marking(row["sent"]), "merged": _marking(row["merged"])}) for row in rows]


def _marking(stored: dict | None) -> Marking | None:
    if stored is None:
        return None
    items = None if stored["items"] is None else tuple(stored["items"])
    return Marking(stored["points"], items, stored["adjustment"], stored["comment"])


def write_share(book: Gradebook, share: Share) -> None:
    book.db.execute(delete(SHARES).filter_by(key=share.key, marker=share.marker))
    book.db.execute(insert(SHARES), asdict(share))
