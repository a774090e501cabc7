"""Takes assistants' marks into the gradebook.

The first finished mark for an answer counts, whoever sends it. Its maker can correct it, and no other assistant can.
Where two marks differ, the answer is set aside for the instructor.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum

from nbgrader.api import Gradebook

from helpers.course.folder import Course
from helpers.course.gradebook.history import Reason, now
from helpers.course.gradebook.manual.mark_sheet import BY_POINTS, BY_RUBRIC
from helpers.course.gradebook.manual.markings import (
    GradeRow,
    Marking,
    read_graded_cells,
    read_rows,
    set_aside,
    write_row,
)
from helpers.course.gradebook.manual.shares import Share, read_shares, write_share
from helpers.course.store.transactions import in_transaction

# A mark that is dated further ahead than this was made by a wrong clock.
CLOCK_TOLERANCE = timedelta(days=1)


@dataclass(frozen=True)
class SentMark:
    key: str
    # The fingerprint of the answer, and the version of the rubric, that the assistant saw.
    answer: str
    rubric: str
    marking: Marking
    is_set_aside: bool
    why: str
    # The time also identifies the mark, so `replaces` orders marks whatever the clocks say. It is None if not recorded.
    time: datetime
    replaces: frozenset[datetime] | None = None
    # The ids of the rubric items that the assistant saw.
    offered: frozenset[str] = frozenset()


@dataclass(frozen=True)
class SentFile:
    name: str
    marker: str
    marks: list[SentMark]


class MergeResult(Enum):
    """What became of a mark, in the words that the instructor reads."""

    MERGED = "merged"
    SECOND = "kept as second marks"
    KNOWN = "known already"
    CONFLICT = "the answer has another mark, which stays. It is set aside, and `course mark` shows both"
    TWO_VERSIONS = "the assistant marked it in two places. It is set aside, and `course mark` shows both"
    UNKNOWN_ITEM = "an item is ticked that the rubric does not have. Share again, or mark it yourself"
    RUBRIC_CHANGED = "the rubric has changed. Share again for a second look, or merge with --new-rubric"
    ANSWER_CHANGED = "the student's work has changed since it was shared. Share again, or mark it yourself"
    OUT_OF_RANGE = "the points are below 0 or above the question's"
    NOT_THEIRS = "the answer was not assigned to this assistant in this class"


class Merge:
    """Merges one assistant's file, within one transaction."""

    def __init__(self, book: Gradebook, assignment: str, file: SentFile) -> None:
        self.book, self.file = book, file
        self.cells, self.rows = read_graded_cells(book, assignment), read_rows(book, assignment)
        self.shares = read_shares(book, assignment)

    def take(self, sent: SentMark, fingerprint: Callable[[GradeRow], str], by_new_rubric: bool) -> MergeResult:
        """Merge one mark, and return what became of it."""
        if sent.key not in self.rows or not (old := self.shares[sent.key].get(self.file.marker)):
            return MergeResult.NOT_THEIRS
        row = self.rows[sent.key]
        cell = self.cells[row.grade_id]
        items = {item.id for item in cell.rubric}
        has_unknown_item = not items.issuperset(sent.marking.items or ())
        is_known = sent.time == old.time or sent.time in old.replaced
        is_missing = row.marking.points is None and _is_finished(old.sent)
        if is_known and not (is_missing and sent.time == old.time):
            is_unmerged = row.review_flag and not self._holder(row) and old.sent != old.merged
            return MergeResult.CONFLICT if is_unmerged else MergeResult.KNOWN
        if sent.answer != fingerprint(row):
            return MergeResult.ANSWER_CHANGED
        if sent.rubric != cell.version and not by_new_rubric:
            return MergeResult.RUBRIC_CHANGED
        if sent.rubric == cell.version and has_unknown_item and not is_known:
            return MergeResult.UNKNOWN_ITEM
        sent = replace(sent, marking=cell.worked_out(sent.marking))
        if not 0 <= (sent.marking.points or 0) <= cell.out_of:
            return MergeResult.OUT_OF_RANGE

        share = old if is_known else _updated(old, sent)
        self._save(share)
        if share.time != sent.time and share.rival == old.rival:
            return MergeResult.KNOWN
        # A mark that a person took out of the gradebook does not come back unnoticed.
        was_removed = row.marking.points is None and any(_is_finished(s.merged) for s in self.shares[row.key].values())
        result, new = self._enter(row, share, sent)
        if result is MergeResult.MERGED and share.time == sent.time:
            unseen = frozenset() if sent.rubric == cell.version else items - sent.offered
            new = replace(new, unseen=frozenset(unseen).difference(sent.marking.items or ()))
        is_back = was_removed and _is_finished(new.marking)
        if result is MergeResult.CONFLICT or has_unknown_item or is_back or self._needs_a_look(row):
            new = replace(new, review_flag=row.review_flag or set_aside(row.grade_id))
        elif old.is_set_aside and self._holder(new) and row.review_flag == set_aside(row.grade_id):
            new = replace(new, review_flag="")  # An assistant can settle what they set aside.
        self.rows[row.key] = write_row(self.book, row, new, cell.rubric, self._reason(share, sent))
        return MergeResult.TWO_VERSIONS if share.rival else result

    def _enter(self, row: GradeRow, share: Share, sent: SentMark) -> tuple[MergeResult, GradeRow]:
        """Choose the mark that counts now that this share has changed, and return the row with it."""
        cell, shares, holder = self.cells[row.grade_id], self.shares[row.key], self._holder(row)
        is_instructors = not holder and row.marking != Marking()
        if is_instructors and (_is_finished(row.marking) or not _is_finished(share.sent)):
            is_same = share.sent == Marking() or row.marking.judges_as(sent.marking)
            return MergeResult.KNOWN if is_same else MergeResult.CONFLICT, row
        candidates = [each for each in (holder, share, *shares.values()) if each and each.sent]
        chosen = next((each for each in candidates if _is_finished(each.sent)), candidates[0])
        if chosen is holder and chosen is not share:
            return MergeResult.SECOND, row
        marking = cell.worked_out(chosen.sent or Marking())
        if not holder and row.marking.comment not in marking.comment:  # The instructor commented, and gave no points.
            marking = replace(marking, comment=f"{row.marking.comment}\n\n{marking.comment}".strip())
        if holder:
            self._save(replace(holder, merged=None))
        self._save(replace(chosen, merged=cell.worked_out(chosen.sent or Marking())))
        return MergeResult.MERGED, replace(row, marking=marking, reason=self._reason(chosen, sent))

    def _holder(self, row: GradeRow) -> Share | None:
        """Return the share whose mark is in the gradebook, or None if the instructor has changed it."""
        shares = self.shares[row.key].values()
        return next((each for each in shares if each.merged and row.marking.judges_as(each.merged)), None)

    def _needs_a_look(self, row: GradeRow) -> bool:
        cell, shares = self.cells[row.grade_id], self.shares[row.key].values()
        points = {cell.worked_out(each.sent).points for each in shares if each.sent} - {None}
        return len(points) > 1 or any(each.is_set_aside or each.rival for each in shares)

    def _reason(self, share: Share, sent: SentMark) -> Reason:
        why = BY_RUBRIC if share.sent and share.sent.items is not None else BY_POINTS
        is_from_this_file = (share.marker, share.time) == (self.file.marker, sent.time)
        why = f"{sent.why or why} (merged from {self.file.name})" if is_from_this_file else f"{why} (merged earlier)"
        return Reason(share.marker, why, min(share.time or now(), now()).replace(microsecond=0))

    def _save(self, share: Share) -> None:
        self.shares[share.key][share.marker] = share
        write_share(self.book, share)


def _is_finished(marking: Marking | None) -> bool:
    return marking is not None and marking.points is not None


def _updated(share: Share, sent: SentMark) -> Share:
    """Return the share with the later of the two marks. If neither corrects the other, both are kept."""
    replaced = share.replaced | (sent.replaces or frozenset())
    newer = replace(share, sent=sent.marking, time=sent.time, is_set_aside=sent.is_set_aside)
    if not (share.sent and share.time):
        return replace(newer, replaced=replaced)
    if share.time in replaced:
        return replace(newer, replaced=replaced, rival=None if replaced == sent.replaces else share.rival)
    is_later = _believed(sent.time) > _believed(share.time)
    kept, dropped = (newer, share) if is_later else (share, newer)
    is_rival = sent.replaces is not None and not share.sent.judges_as(sent.marking)
    if is_rival and not _is_finished(kept.sent) and _is_finished(dropped.sent):
        kept, dropped = dropped, kept
    replaced |= {share.time, sent.time} - {kept.time}
    return replace(kept, replaced=replaced, rival=dropped.sent if is_rival else share.rival)


def _believed(time: datetime) -> tuple[bool, datetime]:
    """Return a sort key that puts a time from the future before all others."""
    return time <= now() + CLOCK_TOLERANCE, time


def merge_marks(
    course: Course, assignment: str, file: SentFile, fingerprint: Callable[[GradeRow], str], by_new_rubric: bool
) -> list[tuple[MergeResult, GradeRow | None]]:
    """Merge one file, and return what became of each of its marks."""

    def merge(book: Gradebook) -> list[tuple[MergeResult, GradeRow | None]]:
        merging = Merge(book, assignment, file)
        return [(merging.take(sent, fingerprint, by_new_rubric), merging.rows.get(sent.key)) for sent in file.marks]

    return in_transaction(course, merge)
