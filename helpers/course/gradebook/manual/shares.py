"""The answers that were given to assistants, and what each assistant sent back."""

from dataclasses import asdict, dataclass
from datetime import datetime

from nbgrader.api import Gradebook
from sqlalchemy import delete, insert, select

from helpers.course.gradebook.manual.markings import Marking
from helpers.course.store.tables import SHARES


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


def read_shares(book: Gradebook, assignment: str) -> list[Share]:
    shares = []
    for row in book.db.execute(select(SHARES).filter_by(assignment=assignment).order_by(SHARES.c.marker)):
        fields = row._asdict() | {name: _marking(getattr(row, name)) for name in ("sent", "merged", "rival")}
        fields["replaced"] = frozenset(map(datetime.fromisoformat, row.replaced or ()))
        shares.append(Share(**fields))
    return shares


def _marking(stored: dict | None) -> Marking | None:
    if stored is None:
        return None
    items = None if stored["items"] is None else tuple(stored["items"])
    return Marking(stored["points"], items, stored["adjustment"], stored["comment"])


def write_share(book: Gradebook, share: Share) -> None:
    book.db.execute(delete(SHARES).filter_by(key=share.key, marker=share.marker))
    book.db.execute(insert(SHARES), asdict(share) | {"replaced": sorted(map(datetime.isoformat, share.replaced))})
