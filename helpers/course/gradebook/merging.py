"""Takes assistants' marks into the gradebook. A mark that is already there is never overwritten."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto

from nbgrader.api import Gradebook

from helpers.course.folder import Course
from helpers.course.gradebook.history import Reason
from helpers.course.gradebook.mark_sheet import BY_POINTS, BY_RUBRIC
from helpers.course.gradebook.markings import GradeRow, Marking, read_graded_cells, read_rows, set_aside, write_row
from helpers.course.gradebook.records import in_one_go
from helpers.course.gradebook.shares import Share, read_shares, write_share


@dataclass(frozen=True)
class SentMark:
    key: str
    # The fingerprint of the answer, and the version of the rubric, that the assistant saw.
    answer: str
    rubric: str
    marking: Marking
    is_set_aside: bool
    why: str
    time: datetime


@dataclass(frozen=True)
class SentFile:
    name: str
    marker: str
    marks: list[SentMark]


class Fate(Enum):
    MERGED = auto()
    SECOND = auto()
    KNOWN = auto()
    CONFLICT = auto()
    RUBRIC_CHANGED = auto()
    ANSWER_CHANGED = auto()
    OUT_OF_RANGE = auto()
    NOT_THEIRS = auto()


class Merge:
    def __init__(self, book: Gradebook, assignment: str, file: SentFile) -> None:
        self.book, self.file = book, file
        self.cells, self.rows = read_graded_cells(book, assignment), read_rows(book, assignment)
        shares = read_shares(book, assignment)
        self.theirs = {share.key: share for share in shares if share.marker == file.marker}
        self.others = {share.key: share.sent for share in shares if share.marker != file.marker and share.sent}

    def take(self, sent: SentMark, fingerprint: Callable[[GradeRow], str], by_new_rubric: bool) -> Fate:
        if sent.key not in self.theirs or sent.key not in self.rows:
            return Fate.NOT_THEIRS
        share, row = self.theirs[sent.key], self.rows[sent.key]
        cell = self.cells[row.grade_id]
        if share.time and sent.time <= share.time:
            is_unmerged = share.sent != share.merged and not share.is_second
            return Fate.CONFLICT if is_unmerged and row.doubt else Fate.KNOWN
        if sent.answer != fingerprint(row):
            return Fate.ANSWER_CHANGED
        if sent.rubric != cell.version and not by_new_rubric:
            return Fate.RUBRIC_CHANGED
        marking = cell.worked_out(sent.marking)
        if not 0 <= (marking.points or 0) <= cell.out_of:
            return Fate.OUT_OF_RANGE
        why = sent.why or (BY_POINTS if marking.items is None else BY_RUBRIC)
        reason = Reason(self.file.marker, f"{why} (merged from {self.file.name})", sent.time.replace(microsecond=0))
        fate, new = self._fate(share, row, marking), row
        if fate is Fate.MERGED:
            new = replace(row, marking=marking, reason=reason, doubt=self._doubt_of_others(share, row))
            share = replace(share, merged=marking)
        if fate is Fate.CONFLICT or sent.is_set_aside or self._is_disputed(row, marking):
            new = replace(new, doubt=row.doubt or set_aside(row.grade_id))
        write_share(self.book, replace(share, sent=marking, time=sent.time, is_set_aside=sent.is_set_aside))
        self.rows[row.key] = write_row(self.book, row, new, cell.rubric, reason)
        return fate

    @staticmethod
    def _fate(share: Share, row: GradeRow, marking: Marking) -> Fate:
        if share.is_second:
            return Fate.SECOND
        if row.marking.judges_as(share.merged or Marking()):
            return Fate.MERGED
        return Fate.KNOWN if row.marking.judges_as(marking) else Fate.CONFLICT

    @staticmethod
    def _doubt_of_others(share: Share, row: GradeRow) -> str:
        """An assistant can settle their own doubt, and nobody else's."""
        return "" if share.is_set_aside and row.doubt == set_aside(row.grade_id) else row.doubt

    def _is_disputed(self, row: GradeRow, marking: Marking) -> bool:
        other = self.cells[row.grade_id].worked_out(self.others.get(row.key) or Marking())
        return len({marking.points, other.points} - {None}) > 1


def merge_marks(
    course: Course, assignment: str, file: SentFile, fingerprint: Callable[[GradeRow], str], by_new_rubric: bool
) -> list[tuple[Fate, GradeRow | None]]:
    def merge(book: Gradebook) -> list[tuple[Fate, GradeRow | None]]:
        merging = Merge(book, assignment, file)
        return [(merging.take(sent, fingerprint, by_new_rubric), merging.rows.get(sent.key)) for sent in file.marks]

    return in_one_go(course, merge)
