"""The answers that were given to assistants, and what each assistant sent back."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from datetime import datetime

from nbgrader.api import Gradebook
from sqlalchemy import delete, insert, select

from helpers.course.folder import Course
from helpers.course.gradebook.manual.markings import Marking
from helpers.course.store.tables import SHARES
from helpers.course.store.transactions import in_transaction


@dataclass(frozen=True)
class Share:
    """One answer that was assigned to one assistant."""

    assignment: str
    key: str
    marker: str
    # The answer was assigned a second time, to measure agreement.
    is_second: bool = False
    # The answer has since been assigned to somebody else.
    is_withdrawn: bool = False
    # The assistant's latest marking and when they made it; and the latest that went into the gradebook.
    sent: Marking | None = None
    is_set_aside: bool = False
    time: datetime | None = None
    merged: Marking | None = None
    # The times of their earlier markings; and another marking of theirs, that `sent` does not correct.
    replaced: frozenset[datetime] = frozenset()
    rival: Marking | None = None


Shares = defaultdict[str, dict[str, Share]]  # by key, then by marker


def read_shares(book: Gradebook, assignment: str) -> Shares:
    shares: Shares = defaultdict(dict)
    for row in book.db.execute(select(SHARES).filter_by(assignment=assignment).order_by(SHARES.c.marker)):
        fields = row._asdict() | {name: _marking(getattr(row, name)) for name in ("sent", "merged", "rival")}
        fields["replaced"] = frozenset(map(datetime.fromisoformat, row.replaced or ()))
        shares[row.key][row.marker] = Share(**fields)
    return shares


def _marking(stored: dict | None) -> Marking | None:
    if stored is None:
        return None
    items = None if stored["items"] is None else tuple(stored["items"])
    return Marking(stored["points"], items, stored["adjustment"], stored["comment"])


def save_shares(course: Course, shares: list[Share]) -> None:
    def save(book: Gradebook) -> None:
        for share in shares:
            write_share(book, share)

    in_transaction(course, save)


def write_share(book: Gradebook, share: Share) -> None:
    book.db.execute(delete(SHARES).filter_by(key=share.key, marker=share.marker))
    book.db.execute(insert(SHARES), asdict(share) | {"replaced": sorted(map(datetime.isoformat, share.replaced))})
